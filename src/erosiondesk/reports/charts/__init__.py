"""The data for each chart; callers do the drawing. Importing this package loads pandas."""

from collections.abc import Callable
from datetime import date

from erosiondesk.office.core.desk import Desk
from erosiondesk.reports.charts import enforcement, permits
from erosiondesk.reports.charts.chart import Chart

#: The charts by group and name. Each function takes the first and last day of the period.
CHARTS: dict[str, dict[str, Callable[[Desk, date, date], Chart]]] = {
    "Forfeitures": {"Cited, adjudged and paid": enforcement.forfeitures_by_month},
    "Violations": {
        "By month": enforcement.violations_by_month,
        "Open over time": enforcement.open_violations,
        "Days to compliance": enforcement.days_to_compliance,
    },
    "Permits and money": {
        "Permits by month": permits.permits_by_month,
        "Review time": permits.review_time,
        "Inspections": permits.inspections_by_month,
        "Fees collected": permits.fees_collected,
        "Surety held": permits.surety_held,
    },
    "Possible forfeitures": {
        "Accruing each day": enforcement.daily_forfeitures,
        "Running total": enforcement.running_forfeitures,
    },
}
