"""How reliably an interface can be automated: rules over surveys, and over the steps of a flow."""
