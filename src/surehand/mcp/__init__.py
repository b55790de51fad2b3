"""The MCP server. Its tools are a thin layer over the API, and nothing in them can approve."""
