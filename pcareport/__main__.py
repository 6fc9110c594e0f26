from pcareport.cli import run

run()
