"""The front page."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from server.console.charts import totals
from server.web.caller import caller, program_chair, site

routes = Blueprint("overview", __name__)


@routes.get("/")
def front() -> str:
    me, sync = caller(), site().sync
    backlog = me.view.backlog() if me.roles.program_chair else None
    return render_template(
        "overview.html",
        totals=totals(me.view, sync.context.models.scorer.version),
        sync=sync,
        backlog=backlog,
        seconds_left=backlog and sync.seconds_for(backlog.pending),
        retracted=sync.context.catalog.is_retracted(),
    )


@routes.post("/sync")
def start_sync() -> Response:
    program_chair()
    site().sync.request_run()
    return redirect(url_for(".front", asked=1), 303)
