"""The tables, in portable SQL. A change here needs a migration; a test holds the two together."""

from erosiondesk.store.tables.columns import *
from erosiondesk.store.tables.derived import *
from erosiondesk.store.tables.records import *
