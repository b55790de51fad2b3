"""The durable record of runs. It decides what may be sent; reports and the audit are views of it."""
