"""The JSON endpoints, with their limits. docs/site.md describes each."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from derivations.tutor.curriculum import LESSONS, TOPIC_OF
from derivations.web import check, download, explore, learn
from derivations.web.pool import Pool
from derivations.web.shown import Json

LINE_SECONDS = 5
DOCUMENT_SECONDS = 30
"""Of processor time."""

Text = Annotated[str, Field(max_length=600)]
Numeral = Annotated[str, Field(max_length=30)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Lines(Request):
    lines: Annotated[list[Text], Field(max_length=60)] = []
    seed: Seed | None = None

    def work(self, name: str) -> learn.Work:
        return learn.Work(name, self.seed, tuple(self.lines))


class NextLine(Lines):
    line: Text


class Guess(Request):
    seed: Seed
    at: Annotated[int, Field(ge=0)]


class Document(Request):
    text: Annotated[str, Field(max_length=200_000)]
    format: Literal["markdown", "latex"] = "markdown"


class Data(Request):
    points: Annotated[list[tuple[Numeral, Numeral]], Field(min_length=2, max_length=30)]
    control: Literal["lambda", "C"] = "lambda"
    value: Numeral


def _known(name: str) -> str:
    if name not in LESSONS:
        raise HTTPException(404, f"there is no such lesson; the lessons are {', '.join(LESSONS)}")
    return name


Name = Annotated[str, Depends(_known)]


def router(pool: Pool) -> APIRouter:
    api = APIRouter(prefix="/api")

    @api.get("/lessons")
    def lessons() -> list[Json]:
        return [{"name": n, "topic": TOPIC_OF[n], "title": it.title} for n, it in LESSONS.items()]

    @api.get("/lessons/{name}")
    def lesson(name: Name, seed: Annotated[Seed | None, Query()] = None) -> Json:
        return pool.run(learn.describe, learn.Work(name, seed), seconds=LINE_SECONDS)

    @api.post("/lessons/{name}/preview")
    def preview(name: Name, body: NextLine) -> Json:
        return pool.run(learn.preview, body.work(name), body.line, seconds=LINE_SECONDS)

    @api.post("/lessons/{name}/step")
    def step(name: Name, body: NextLine) -> Json:
        return pool.run(learn.step, body.work(name), body.line, seconds=LINE_SECONDS)

    @api.post("/lessons/{name}/hints")
    def hints(name: Name, body: Lines) -> Json:
        return pool.run(learn.hint, body.work(name), seconds=LINE_SECONDS)

    @api.post("/lessons/{name}/why")
    def why(name: Name, body: Lines) -> Json:
        return pool.run(learn.explain, body.work(name), seconds=DOCUMENT_SECONDS)

    @api.post("/lessons/{name}/latex")
    def latex(name: Name, body: Lines) -> Response:
        source = pool.run(download.as_latex, body.work(name), seconds=DOCUMENT_SECONDS)
        saved_as = {"Content-Disposition": f'attachment; filename="{name}.tex"'}
        return Response(source, media_type="application/x-tex; charset=utf-8", headers=saved_as)

    @api.get("/lessons/{name}/slip")
    def slip(name: Name, seed: Annotated[Seed, Query()]) -> Json:
        return pool.run(learn.slip, name, seed, seconds=LINE_SECONDS)

    @api.post("/lessons/{name}/slip")
    def guess(name: Name, body: Guess) -> Json:
        return pool.run(learn.guess, name, body.seed, body.at, seconds=LINE_SECONDS)

    @api.post("/check")
    def check_document(body: Document) -> Json:
        return pool.run(check.check, body.text, body.format, seconds=DOCUMENT_SECONDS)

    @api.post("/explore")
    def fit_line(body: Data) -> Json:
        return pool.run(
            explore.explore, body.points, body.control, body.value, seconds=LINE_SECONDS
        )

    return api
