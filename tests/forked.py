"""Run a job through the real `spaces` package, with stand-ins for its scheduler and its GPU."""

from pathlib import Path
from types import SimpleNamespace

from spaces.zero import client, wrappers

from fontclipstyler_core import UserError, find_lettering, paint
from fontclipstyler_core.web import jobs
from tests.signs import changed, make_sign

asked = []


def schedule(duration, **_):
    asked.append(duration.seconds)
    return SimpleNamespace(allowToken="", nvidiaIndex=0, nvidiaUUID="", idle=True)


client.schedule = schedule
client.release = client.allow = client.duration_warning = wrappers.torch.init = lambda *_, **__: None
wrappers.get_server_port = lambda: None
wrappers.torch.move = lambda callback: None

sign = make_sign()
lettering = find_lettering(sign.photo)
reports = list(jobs.run(jobs.Restyling(sign.photo, lettering, "moss", {"steps": 3}), Path("no-such-flag")))
print(f"asked for {asked[0]} s")
if reports[0].picture and changed(sign.photo, paint(sign.photo, lettering, reports[-1].made))[sign.mask > 200].all():
    print("painted in the server")
try:
    list(jobs.run(jobs.Restyling(sign.photo, lettering, "", {}), Path("no-such-flag")))
except UserError as error:
    print(str(error).split(".")[0])
