"""The Jinja layout and stylesheets, installed as `pcareport.templates`."""
