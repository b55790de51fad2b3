"""Run by Starlette-Admin's own Python, in the database's folder: `seed PASSWORD`, or `serve PORT`."""

import enum
import sys
from datetime import date
from html import escape

import uvicorn
from sqlalchemy import ForeignKey, String, Text, create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship
from starlette.applications import Starlette
from starlette.middleware.base import BaseHTTPMiddleware
from starlette_admin.contrib.sqla import Admin, ModelView

CUSTOMERS = ("Acme Holdings", "Acme", "Müller & Söhne", "杭州西湖机械有限公司")
Mode = enum.StrEnum("Mode", {one: one for one in ("Road", "Rail", "Sea")})


class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


class Customer(Base):
    __tablename__ = "customer"
    name: Mapped[str] = mapped_column(String(80))

    def __admin_repr__(self, request):
        return self.name

    def __admin_select2_repr__(self, request):
        return f"<span>{escape(self.name)}</span>"


class Shipment(Base):
    __tablename__ = "shipment"
    reference: Mapped[str] = mapped_column(String(20))
    customer_id: Mapped[int] = mapped_column(ForeignKey("customer.id"))
    customer: Mapped[Customer] = relationship()
    mode: Mapped[Mode | None]
    shipped_on: Mapped[date | None]
    weight: Mapped[float | None]
    notes: Mapped[str | None] = mapped_column(Text)


async def with_own_styles(request, respond):
    """The pages would ask a public host for their font."""
    response = await respond(request)
    response.headers["Content-Security-Policy"] = "style-src 'self' 'unsafe-inline'"
    return response


engine = create_engine("sqlite:///site.db")
if sys.argv[1] == "seed":
    Base.metadata.create_all(engine)
    with Session(engine) as session, session.begin():
        for number, name in zip((9990, 999, 500, 7770), CUSTOMERS, strict=True):
            facts = {"mode": Mode.Road, "shipped_on": date(2020, 6, 15), "weight": 100}
            session.add(Shipment(reference=f"S-{number}", customer=Customer(name=name), **facts))
else:
    admin, app = Admin(engine, title="Dispatch"), Starlette()
    admin.add_view(ModelView(Shipment))
    admin.add_view(ModelView(Customer))
    admin.mount_to(app)
    app.add_middleware(BaseHTTPMiddleware, dispatch=with_own_styles)
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[2]))
