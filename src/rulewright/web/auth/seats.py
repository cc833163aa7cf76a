"""Who may use one campaign: the invitation, the players' tokens, and phones asking for an old seat."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.table import Actor, Campaign

MAX_CLAIMS = 50


def new_token() -> str:
    return secrets.token_urlsafe(18)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def same_token(offered: str, real: str) -> bool:
    return secrets.compare_digest(digest(offered), digest(real))


class Claim(NamedTuple):
    """A phone that says it belongs to a player. Its id is the digest of the token that it will use."""

    id: str
    player: str
    name: str


class Seats:
    """Use on the campaign's thread. The file keeps only digests of players' tokens, outside the log and exports."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._refused: set[str] = set()
        self.claims: tuple[Claim, ...] = ()
        self.known: dict[str, Actor | None] = {}
        """Whose each token was when it was last looked up, by its digest. Any thread may read this."""
        self.id = self._load("table") or self._save("table", secrets.token_hex(4))
        self.invitation = self._load("invitation") or self._save("invitation", new_token())
        self.screen = self._load("screen")
        """The token in the link for a television, once the GM has asked for one."""

    def renew_screen(self) -> str:
        self.screen = self._save("screen", new_token())
        return self.screen

    def renew_invitation(self) -> None:
        """Old links and QR codes stop working. Those who have joined stay."""
        self.invitation = self._save("invitation", new_token())

    def player(self, token: str) -> Actor | None:
        """Whose token this is, unless they have been removed."""
        id = self._load(f"seat/{digest(token)}") if token else None
        if id:
            self.known[digest(token)] = self._campaign.view().player(id)
        return self.known[digest(token)] if id else None

    def join(self, name: str) -> str:
        """Seat a new player, and give their token."""
        with self._campaign.session() as session:
            return session.seat(name)[1]

    def claim(self, player: str, earlier: str) -> str:
        """Ask for an old seat, instead of any earlier claim. The token works once the GM agrees."""
        actor = self._campaign.view().player(player)
        if actor is None:
            raise Invalid("That player is not at this table. Join with your name instead.")
        others = [claim for claim in self.claims if claim.id != digest(earlier)]
        if len(others) >= MAX_CLAIMS:
            raise NotAllowed("Too many people are waiting. Ask the GM to answer some of them.")
        token = new_token()
        self.claims = (*others, Claim(digest(token), actor.id, actor.name))
        return token

    def decide(self, id: str, allow: bool) -> None:
        claim = next((claim for claim in self.claims if claim.id == id), None)
        if claim is None:
            raise NotAllowed("That phone is no longer waiting.")
        if allow:
            self._save(f"seat/{id}", claim.player)
        else:
            self._refused.add(id)
        self.claims = tuple(other for other in self.claims if other is not claim)

    def status(self, token: str) -> Literal["in", "waiting", "refused", "out"]:
        if self.player(token) is not None:
            return "in"
        if any(claim.id == digest(token) for claim in self.claims):
            return "waiting"
        return "refused" if digest(token) in self._refused else "out"

    def _load(self, key: str) -> str | None:
        with self._campaign.session(write=False) as session:
            return session.private.get(key)

    def _save(self, key: str, value: str) -> str:
        with self._campaign.session() as session:
            session.private[key] = value
        return value
