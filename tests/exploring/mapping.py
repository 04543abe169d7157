"""Random map layers and pins."""

from erosiondesk.geo.place import Place
from erosiondesk.office.mapping import atlas, layers, site_round, surroundings
from erosiondesk.scratch import scratch_folder
from erosiondesk.spreadsheets import map_importing
from tests import maps
from tests.exploring.actions import action, pick


@action(1)
def load_or_remove_a_layer(desk, case, random):
    if random.random() < 0.3:
        layers.remove(desk, pick(random, layers.sources(desk)))
        return
    with scratch_folder() as folder:
        job = map_importing.MapJob(maps.waters(folder), random.choice(["water", "wetlands"]))
        map_importing.load(desk, job)


@action(1)
def pin_a_site(desk, case, random):
    place = Place(*reversed(maps.degrees(random.randrange(2000), random.randrange(2000))))
    atlas.pin(desk, case.id, random.choice([place, place, None]))
    for site in atlas.sites(desk, [case.id]):
        assert list(surroundings.facts(atlas.load(desk), site, case))
    assert all(stop.reasons for stop in site_round.plan(desk))
