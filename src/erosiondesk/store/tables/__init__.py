"""The tables, in portable SQL. A change here needs a migration; a test checks that they match."""

from erosiondesk.store.tables.columns import *
from erosiondesk.store.tables.derived import *
from erosiondesk.store.tables.mapping import *
from erosiondesk.store.tables.money import *
from erosiondesk.store.tables.paper import *
from erosiondesk.store.tables.people import *
from erosiondesk.store.tables.records import *
