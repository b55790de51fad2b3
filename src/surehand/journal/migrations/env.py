"""Alembic's entry point. `journal.database` hands it a connection inside a write transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
