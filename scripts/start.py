"""Set up, then serve the site: python3 scripts/start.py [--demo] [--port PORT] [--host ADDRESS]"""

from pythons import require_suitable_python

if __name__ == "__main__":
    require_suitable_python()
    from bootstrap import serve

    serve()
