"""Accepting or rejecting the offers to merge two crane codes."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from inspections.models import Equipment, RecordsState
from mining.fleet.decisions import merge_pairs
from mining.fleet.models import Distinction, FleetState, LookAlike, Offer, changing_fleet
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal


def open_offers() -> QuerySet[LookAlike]:
    return LookAlike.objects.filter(offer__in=[Offer.CERTAIN, Offer.DOUBTFUL])


def is_offered(crane_id: int) -> bool:
    return LookAlike.objects.filter(Q(alias=crane_id) | Q(into=crane_id)).exclude(offer=Offer.DECLINED).exists()


def merge_exact_matches(version: str, user: User | None) -> int:
    """Merge every certain pair. `version` is the one that the user's page showed, so no pair is merged unseen."""

    def pairs() -> Iterator[tuple[Equipment, Equipment]]:
        # This runs under the locks of `merge_pairs`.
        if not version == str(FleetState.now().modelled_version) == str(RecordsState.now().version):
            raise Refusal(Message("The records have changed. Look at the list again before merging it."))
        certain = LookAlike.objects.filter(offer=Offer.CERTAIN).select_related("alias", "into")
        yield from ((pair.alias, pair.into) for pair in certain.order_by("code", "pk"))

    return merge_pairs(pairs(), user)


def tell_apart(pair: LookAlike, user: User | None) -> None:
    with changing_fleet():
        between = Distinction.between(pair.alias_id, pair.into_id)
        if not Distinction.objects.filter(**between, is_stated=True).exists():
            Distinction.objects.update_or_create(**between, defaults={"is_stated": True})
            summary = Message("Said that %(alias)s and %(code)s are two cranes", **_codes(pair))
            audit.record(user, "crane.distinguish", summary)
        LookAlike.objects.filter(pk=pair.pk).update(offer=Offer.DECLINED)


def offer_again(pair: LookAlike, user: User | None) -> None:
    with changing_fleet():
        one, other = ([crane.pk, *crane.aliases.values_list("pk", flat=True)] for crane in (pair.alias, pair.into))
        between = Q(first__in=one, second__in=other) | Q(first__in=other, second__in=one)
        if Distinction.objects.filter(between, is_stated=True).update(is_stated=False):
            summary = Message("Took back that %(alias)s and %(code)s are two cranes", **_codes(pair))
            audit.record(user, "crane.undistinguish", summary)
            LookAlike.objects.filter(pk=pair.pk).update(offer=Offer.DOUBTFUL)


def _codes(pair: LookAlike) -> dict[str, str]:
    return {"alias": pair.alias.code, "code": pair.into.code}
