"""The web page and its HTTP interface. `app.create_app` makes them and `server.serve` runs them."""
