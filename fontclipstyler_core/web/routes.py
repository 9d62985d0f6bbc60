"""The addresses under /studio, through which the page's component talks to Python."""

import asyncio
import logging
import shutil
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, Field, ValidationError
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PRESETS, shortened
from fontclipstyler_core.styling.prompts.wording import MAX_CHARACTERS
from fontclipstyler_core.web import actions, downloads, examples, foresight, limits, pictures, runs, view, warming
from fontclipstyler_core.web.actions import Tab
from fontclipstyler_core.web.threads import in_background
from fontclipstyler_core.web.uploads import UPLOADS
from fontclipstyler_core.web.visitors import Visitors
from fontclipstyler_core.web.wording import BROWSER_FILES, Wording

WATCH_SECONDS = 10
MAX_ACTION_BYTES = 2_000_000
PRIVATE = {"Cache-Control": "no-store"}


class Page(BaseModel):
    """What a page says of itself with each request."""

    language: str = Field(default="en", max_length=40)
    picked: list[int] = Field(default=[], max_length=1000)
    photo: str | None = None  # the token of the one that it shows
    id: str | None = Field(default=None, max_length=64)  # of an action, which is sent again if its answer is lost
    gesture: str | None = Field(default=None, max_length=64)


class Routes:
    def __init__(self, visitors: Visitors) -> None:
        self.visitors = visitors

    def all(self) -> list[BaseRoute]:
        own = [
            Route("/{visitor}/page", _guarded(self.skeleton)),
            Route("/{visitor}/view", _guarded(self.watch)),
            Route("/{visitor}/do/{action}", _guarded(self.act), methods=["POST"]),
            Route("/{visitor}/foresee", _guarded(self.foresee), methods=["POST"]),
            Route("/{visitor}/upload/{kind}", _guarded(self.upload), methods=["POST"]),
            Route("/{visitor}/download/{kind}/{token}", _guarded(self.download)),
            Route("/{visitor}/image/{kind}/{token:path}", _guarded(self.image)),
        ]
        shipped = [
            Mount("/browser", _Fresh(directory=BROWSER_FILES)),
            Mount("/presets", StaticFiles(directory=PRESETS)),
            Route("/examples/{index:int}", self.example),
        ]
        return [Mount("/studio", routes=[*shipped, *own])]

    def example(self, request: Request) -> Response:
        return Response(examples.thumbnail(request.path_params["index"] % len(examples.PATHS)), media_type="image/jpeg")

    async def skeleton(self, request: Request, page: Page) -> Response:
        return HTMLResponse(await _off_the_loop(partial(view.skeleton, Wording(page.language))), headers=PRIVATE)

    async def watch(self, request: Request, page: Page) -> Response:
        """The view, once it is newer than the revision named."""
        seen = request.query_params.get("after")

        def wait(tab: Tab) -> None:
            with tab.studio.changed:
                tab.studio.changed.wait_for(lambda: str(tab.studio.revision) != seen, WATCH_SECONDS)

        answer = await self._viewing(request, page, wait)
        warming.warm_up()  # only once the page has its first view, which this would slow
        return answer

    async def act(self, request: Request, page: Page) -> Response:
        name = request.path_params["action"]
        arguments = await _json_of(request)
        if name == "estimate":
            status = await _off_the_loop(partial(runs.estimate, arguments["method"], arguments["quality"]))
            return JSONResponse({"controls": {"estimate": {"html": view.status_html(status, Wording(page.language))}}})
        if name == "stop":  # which must not wait for a step that is under way
            return await self._viewing(request, page, lambda tab: runs.stop(tab.studio))
        if name not in actions.ACTIONS:
            raise UserError(f"There is no action named {name}.")
        return await self._viewing(
            request, page, partial(_change, page, lambda tab: actions.perform(tab, name, arguments))
        )

    async def foresee(self, request: Request, page: Page) -> Response:
        prompt = str(await _json_of(request))[: MAX_CHARACTERS + 1]
        return Response(
            await _off_the_loop(partial(foresight.picture, prompt)), media_type="image/jpeg", headers=PRIVATE
        )

    async def upload(self, request: Request, page: Page) -> Response:
        name = PureWindowsPath(request.query_params["name"].replace("\0", ""))  # which takes either kind of slash
        too_large = UserError(f"{name.name} is over {limits.MAX_UPLOAD_MEGABYTES} MB, which is this server's limit.")
        if int(request.headers.get("content-length", 0)) > limits.MAX_UPLOAD_MEGABYTES * 1e6:
            raise too_large
        receive = UPLOADS[request.path_params["kind"]]
        with self.visitors.visit(request.path_params["visitor"]) as studio:
            path = studio.place((shortened(name.stem[:60]).strip(".") or "file") + name.suffix[:12])
        try:
            with path.open("wb") as file:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > limits.MAX_UPLOAD_MEGABYTES * 1e6:
                        raise too_large
                    file.write(chunk)
            return await self._viewing(request, page, partial(_change, page, lambda tab: receive(tab, path)))
        finally:
            shutil.rmtree(path.parent, ignore_errors=True)

    async def download(self, request: Request, page: Page) -> Response:
        kind, token = request.path_params["kind"], request.path_params["token"]
        path: Path = await self._as_visitor(
            request, page, lambda tab: downloads.make(tab, kind, tab.studio.shown_as(token))
        )
        deleting = BackgroundTask(shutil.rmtree, path.parent, ignore_errors=True)
        return FileResponse(
            path, headers=PRIVATE | {"X-File-Name": quote(path.name)}, filename=path.name, background=deleting
        )

    async def image(self, request: Request, page: Page) -> Response:
        kind, token = request.path_params["kind"], request.path_params["token"]
        box = [int(side) for side in request.query_params.getlist("box")] or None
        data: bytes = await self._as_visitor(request, page, lambda tab: pictures.picture(tab.studio, kind, token, box))
        media_type = "image/png" if data.startswith(b"\x89PNG") else "image/jpeg"
        return Response(
            data, media_type=media_type, headers=PRIVATE if box else {"Cache-Control": "private, max-age=600"}
        )

    async def _as_visitor(self, request: Request, page: Page, work: Callable[[Tab], Any]) -> Any:
        def visit() -> Any:
            with self.visitors.visit(request.path_params["visitor"]) as studio:
                return work(Tab(studio, page.picked, page.gesture))

        return await _off_the_loop(visit)

    async def _viewing(self, request: Request, page: Page, work: Callable[[Tab], None]) -> Response:
        """Do the work, and answer with the view. If the work is refused, the view says why."""

        def answer(tab: Tab) -> dict[str, Any]:
            moved_on = page.photo not in (None, tab.studio.source.token)
            tab.picked = [] if moved_on else tab.picked
            try:
                work(tab)
            except UserError as error:
                tab.notice = str(error)
            return view.view(tab, Wording(page.language))

        return JSONResponse(await self._as_visitor(request, page, answer), headers=PRIVATE)


def _change(page: Page, work: Callable[[Tab], None], tab: Tab) -> None:
    studio = tab.studio
    with studio.lock:
        if page.id in studio.done:
            tab.picked = studio.done[page.id]
            return
        if page.photo not in (None, studio.source.token):
            raise UserError(
                "The photo was changed in another tab, or its time here ran out. This is how it stands now."
            )
        work(tab)
        if page.id:
            studio.done[page.id] = tab.picked
    studio.announce()


async def _json_of(request: Request) -> Any:
    if int(request.headers.get("content-length", MAX_ACTION_BYTES + 1)) > MAX_ACTION_BYTES:
        raise UserError("That is too much to do in one step.")
    return await request.json()


async def _off_the_loop[Value](work: Callable[[], Value]) -> Value:
    return await asyncio.wrap_future(in_background(work))


def _guarded(handler: Callable[[Request, Page], Awaitable[Response]]) -> Callable[[Request], Awaitable[Response]]:
    """Whatever goes wrong, the page gets one line."""

    async def answer(request: Request) -> Response:
        page = Page()
        try:
            page = Page.model_validate_json(request.query_params.get("page", "{}"))
            return await handler(request, page)
        except UserError as error:
            refusal, status = error, 400
        except (ValidationError, ClientDisconnect):
            refusal, status = UserError("This page has lost its place. Reload it."), 400
        except Exception:
            logging.exception("A request failed")
            refusal, status = UserError("Something went wrong. Your work is as it was."), 500
        return JSONResponse({"notice": Wording(page.language).message(str(refusal))}, status)

    return answer


class _Fresh(StaticFiles):
    """Files that the browser checks at each load, so that it never runs an old script against a new server."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response
