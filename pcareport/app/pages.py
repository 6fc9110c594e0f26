"""What the browser may ask for. `serve.Guard` has let it in."""

import re
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from flask import Flask, abort, render_template, request, send_file, send_from_directory
from flask.typing import ResponseReturnValue as Answer

from pcareport import demo, output
from pcareport.app import cards, columns, fields
from pcareport.app.jobs import CANCELLED, Job, Jobs
from pcareport.app.state import TITLES, Refusal, State
from pcareport.app.work import DONE, STAGES, Progress
from pcareport.errors import InputError
from pcareport.render.paper import ACCENT

MOST_BYTES = 1_000_000_000  # of a table or a codebook
MOST_OPTION_BYTES = 5_000_000
FORMATS = {"pdf": "PDF", "docx": "Word", "html": "HTML", "xlsx": "Excel", "tex": "LaTeX"}
FORMATS |= {"txt": "Text", "dta": "Stata", "sav": "SPSS"}
FORMATS |= {each: each.upper() for each in output.FORMATS if each not in FORMATS}
TEMPLATES = Path(str(files("pcareport.templates")))


@dataclass
class Tab:
    """What one address shows: a state, and the job for each of its files. HTML is the preview."""

    state: State
    before: Progress = field(default_factory=Progress)
    jobs: dict[str, Job] = field(default_factory=dict)

    @property
    def known(self) -> Progress:
        return self.jobs["html"].progress if "html" in self.jobs else self.before

    @property
    def refusal(self) -> Refusal | None:
        """Placed at the option that it names, or the column, or else what was last changed."""
        state, known = self.state, self.known
        if state.refusal or known.refusal in (None, CANCELLED):
            return state.refusal
        message, shown = str(known.refusal), known.columns[: columns.MOST_COLUMNS]
        quoted = [f"column-{j}" for j, each in enumerate(shown) if f'"{each.name}"' in message]
        option = fields.named_in(message, state.analysis)
        if quoted and (message.startswith("Column") or not option):
            return Refusal(message, quoted[0])
        return Refusal(message, f"option-{option}" if option else state.changed)


def pages(jobs: Jobs) -> Flask:
    app = Flask(__name__, template_folder=TEMPLATES / "app", static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_OPTION_BYTES
    app.jinja_env.autoescape = True
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals |= {"accent": ACCENT, "most_bytes": MOST_BYTES, "stages": STAGES}
    tabs: dict[str, Tab] = {}
    starting = threading.Lock()

    def tab_of(id: str) -> Tab:
        tab = tabs.get(id) or abort(404)
        if tab.state.former and tab.known.compared:
            tab.state = tab.known.compared
        return tab

    def job_of(id: str, extension: str, again: bool = False) -> Job:
        tab = tab_of(id)
        if extension not in output.FORMATS:
            abort(404)
        with starting:
            job = tab.jobs.get(extension)
            if job is None or (again and job.progress.refusal):
                job = tab.jobs[extension] = jobs.start(tab.state, extension, tab.known.stand_in)
        return job

    def added(tab: Tab) -> Answer:
        tabs[id := secrets.token_urlsafe(9)] = tab
        return {"address": f"{request.script_root}/{id}/"}

    def edited(id: str, control: str, edit: Callable[[State], State], **known: Any) -> Answer:
        """An edit that is refused leaves the report as it was."""
        tab = tab_of(id)
        state = replace(tab.state, changed=control, refusal=None)
        try:
            return added(Tab(edit(state), replace(tab.known.stand_in, **known)))
        except InputError as error:
            refusal = Refusal(str(error), control, request.form.get("value"))
            return added(replace(tab, state=replace(tab.state, refusal=refusal)))

    def upload() -> Path:
        """Under its own name, which the report prints, but in a folder that we choose."""
        request.max_content_length = MOST_BYTES
        name = re.split(r"[/\\]", request.args["name"])[-1]
        name = re.sub(r'[\x00-\x1f\x7f<>:"|?*]', "_", name).strip(". ") or "table"
        path = Path(tempfile.mkdtemp(dir=jobs.folder), name.encode()[-200:].decode(errors="ignore"))
        with path.open("xb") as file:
            shutil.copyfileobj(request.stream, file)
        return path

    # Pages

    @app.get("/")
    def start() -> Answer:
        return render_template("start.html.j2")

    @app.get("/<id>/")
    def page(id: str) -> Answer:
        tab = tab_of(id)
        shown = tab.known.columns[: columns.MOST_COLUMNS]
        return render_template(
            "page.html.j2",
            state=tab.state,
            known=tab.known,
            refusal=tab.refusal,
            columns=shown,
            roles=columns.roles_of(tab.state),
            groups=fields.fields_of(
                tab.state, [each.name for each in shown] * (len(shown) == len(tab.known.columns))
            ),
            analyses=TITLES,
            formats=FORMATS,
        )

    @app.get("/assets/<any('app.css', 'app.js'):name>")
    def asset(name: str) -> Answer:
        kind = "text/css" if name == "app.css" else "text/javascript"
        return render_template(name), {"Content-Type": f"{kind}; charset=utf-8"}

    @app.get("/assets/<any('serif.woff', 'serif-bold.woff'):name>")
    def font(name: str) -> Answer:
        return send_from_directory(TEMPLATES / "fonts", name, mimetype="font/woff")

    @app.errorhandler(OSError)
    def no_room(error: OSError) -> Answer:
        return f"The file could not be kept: {output.reason(error)}.", 507

    # Edits

    @app.post("/table")
    def first_table() -> Answer:
        return added(Tab(State(upload())))

    @app.post("/example")
    def example() -> Answer:
        path = Path(tempfile.mkdtemp(dir=jobs.folder), "enterprises.csv")
        demo.enterprises().write_csv(path)
        state = State(path)
        for name, value in {**demo.OPTIONS, "concepts": None, "title": demo.TITLE}.items():
            state = state.checked(name, value)
        return added(Tab(state))

    @app.post("/<id>/table")
    def table(id: str) -> Answer:
        """Other data, such as next year's."""
        paths: dict[str, Any] = {"table": upload(), "former": tab_of(id).state.table}
        return edited(
            id, "table", lambda s: replace(s, **paths), columns=(), decisions=(), cards=()
        )

    @app.post("/<id>/codebook")
    def codebook(id: str) -> Answer:
        path = upload() if "name" in request.args else None
        return edited(id, "option-codebook", lambda state: replace(state, codebook=path))

    @app.post("/<id>/config")
    def config(id: str) -> Answer:
        return edited(id, "config", lambda state: state.loaded(request.get_data()))

    @app.post("/<id>/analysis")
    def analysis(id: str) -> Answer:
        chosen = request.form["value"] if request.form["value"] in TITLES else abort(400)
        return edited(id, "table", lambda state: replace(state, analysis=chosen))

    @app.post("/<id>/option")
    def option(id: str) -> Answer:
        name, text = request.form["name"], request.form["value"]
        return edited(id, f"option-{name}", lambda state: fields.typed(state, name, text))

    @app.post("/<id>/role")
    def role(id: str) -> Answer:
        name, role, was = request.form["name"], request.form["value"], tab_of(id).known.columns
        place = next((j for j, each in enumerate(was) if each.name == name), 0)
        now = [each._replace(role=role, reason="") if each.name == name else each for each in was]
        control = f"column-{place}"
        return edited(id, control, lambda s: columns.with_role(s, was, name, role), columns=now)

    @app.post("/<id>/<any(name, reverse):action>")
    def component(id: str, action: str) -> Answer:
        tab, key, value = tab_of(id), request.form["name"], request.form["value"]
        held = {each.key: each for each in tab.known.cards}
        state, card = replace(tab.state, changed=f"name-{key}"), held.get(key) or abort(409)
        if action == "name":
            state, held[key] = cards.named(state, card, value)
        else:
            state, held[key] = cards.turned(state, card, value == "true")
        return edited(
            id, state.changed, lambda _: replace(state, refusal=None), cards=[*held.values()]
        )

    # Work

    @app.post("/<id>/progress/<extension>")
    def progress(id: str, extension: str) -> Answer:
        """Starts the work, if need be, and answers once it has passed the stage that was seen."""
        seen = request.args.get("seen", -1, int)
        job = job_of(id, extension, again="again" in request.args)
        found = jobs.wait(job, seen)
        return {
            "stage": found.stage,
            "words": STAGES[found.stage],
            "done": found.stage == DONE,
            "refusal": found.refusal,
            "cancelled": found.refusal == CANCELLED,
        }

    @app.post("/<id>/cancel/<extension>")
    def cancel(id: str, extension: str) -> Answer:
        if job := tab_of(id).jobs.get(extension):
            jobs.stop(job)
        return {}

    @app.get("/<id>/preview")
    def preview(id: str) -> Answer:
        return send_file(tab_of(id).known.file or abort(404), mimetype="text/html")

    @app.get("/<id>/download/<extension>")
    def download(id: str, extension: str) -> Answer:
        tab = tab_of(id)
        if extension == "toml":
            state = tab.known.used or tab.state
            path = Path(tempfile.mkdtemp(dir=jobs.folder), state.file_name("toml"))
            path.write_bytes(state.toml().encode())
            return send_file(path, as_attachment=True, mimetype="application/toml")
        job = tab.jobs.get(extension) or abort(404)
        return send_file(job.progress.file or abort(404), as_attachment=True)

    return app
