"""`pcareport app`."""

import click


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="By default, or with 0, a free one."
)
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print where.")
def app(port: int, browser: bool) -> None:
    """Drop a file, name the components, download the report.

    This opens a page that only this machine can reach, at the secret address that it prints.
    Ctrl+C ends it, and deletes what was uploaded.
    """
    from pcareport.app.serve import serve

    serve(port, browser)
