"""People and what proves who they are. Of every secret, only a hash is kept."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from igate.store.base import Base, Created, Id, UserId


class User(Base):
    """A person. Never deleted, so that what they said and did keeps its author."""

    __tablename__ = "users"

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str | None]
    admin: Mapped[bool] = mapped_column(default=False)
    # A guest sees only what is shared with them by name, and starts nothing.
    guest: Mapped[bool] = mapped_column(default=False)
    active: Mapped[bool] = mapped_column(default=True)
    invited_by_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    joined_at: Mapped[datetime | None]

    invited_by: Mapped["User | None"] = relationship(remote_side="User.id")
    identities: Mapped[list["Identity"]] = relationship(back_populates="user")

    @property
    def standing(self) -> str:
        return "administrator" if self.admin else "guest" if self.guest else "member"

    @property
    def vouched_for(self) -> bool:
        """False for a guest on a member's word alone: any member can invite any address."""
        return (
            not self.guest or bool(self.identities) or (self.invited_by is not None and self.invited_by.admin)
        )


class Identity(Base):
    """Who a person is to a single sign-on provider. Unlike an address, it is never given to someone else."""

    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("user_id", "issuer"),)

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[UserId]

    user: Mapped[User] = relationship(back_populates="identities")


class Credential(Base):
    """A random secret: a browser's session, a personal token or a one-time link."""

    __tablename__ = "credentials"

    id: Mapped[Id]
    kind: Mapped[str]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    # The link that creates the first administrator belongs to nobody.
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    label: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Created]
    expires_at: Mapped[datetime]

    user: Mapped[User | None] = relationship(lazy="joined")


class Attempt(Base):
    """A recent try at a password that has not proved right."""

    __tablename__ = "attempts"

    id: Mapped[Id]
    email_hash: Mapped[str] = mapped_column(index=True)
    client: Mapped[str] = mapped_column(index=True)
    at: Mapped[Created]
