"""The application: pages, endpoints, and the guards round both."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import groupby

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from markupsafe import Markup

from derivations.lecture.topics import load
from derivations.tutor.curriculum import LESSONS, TOPIC_OF
from derivations.web import api, guards, learn
from derivations.web.pool import Pool
from derivations.web.shown import formula
from derivations.web.templates import render

WORKERS, MOST_WORKERS = 3, 12


def create_app(hosts: Sequence[str] = (), workers: int = WORKERS) -> FastAPI:
    """`hosts` are the names, besides this machine's own, by which the site may be reached."""
    pool = Pool(learn.warm_up, workers, max(workers, MOST_WORKERS))

    @asynccontextmanager
    async def with_workers(_: FastAPI) -> AsyncIterator[None]:
        try:
            pool.start()
            yield
        finally:
            pool.stop()

    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="derivations",
        lifespan=with_workers,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.include_router(api.router(pool))
    app.mount("/static", StaticFiles(packages=[("derivations.web", "static")]))
    for path, html in _pages().items():
        _serve(app, path, html)
    guards.install(app, hosts)
    return app


def _serve(app: FastAPI, path: str, html: str) -> None:
    @app.get(path, include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(html)


def _pages() -> dict[str, str]:
    names = list(LESSONS)
    topics = [(load(topic).title, list(own)) for topic, own in groupby(names, TOPIC_OF.__getitem__)]
    goals = {name: Markup(formula(lesson.goal)["html"]) for name, lesson in LESSONS.items()}
    pages = {
        "/": render("contents.html", topics=topics, lessons=LESSONS, goals=goals),
        "/check": render("check.html"),
        "/explore": render("explore.html"),
    }
    for number, (name, following) in enumerate(zip(names, [*names[1:], None], strict=True), 1):
        about = {"name": name, "number": number, "following": following, "lessons": LESSONS}
        about["topic"] = load(TOPIC_OF[name]).title
        pages[f"/learn/{name}"] = render("derive.html", mode="derive", **about)
        pages[f"/learn/{name}/numbers"] = render("derive.html", mode="numbers", **about)
        pages[f"/learn/{name}/slip"] = render("slip.html", mode="slip", **about)
    return pages
