"""The browsers and phones that people order from, and where their addresses seem to be. Assumed."""

import numpy as np

from ...core.columns import Array
from ...core.orders import HOME
from ...core.streams import KeyedDraws
from ...core.units import DAY, HOUR
from ...fraud.attacks.market import FARTHEST_KM, SHORT_IDS, far_address
from .society import Society

VPN_SHARE = 0.06
FROM_OWN_COUNTRY = 0.5  # of the orders on foreign cards
# Phone, computer, one shared at home, a fingerprint that strangers share, one never seen again.
_DEVICE_SHARES = np.cumsum([0.48, 0.30, 0.08, 0.06])
_COMPUTER = 1
PEOPLE_A_COMMON_DEVICE = 200


class Devices:
    def __init__(self, seed: int, society: Society) -> None:
        self._society = society
        self._kinds = KeyedDraws(seed, "device kinds")
        self._addresses = KeyedDraws(seed, "addresses")
        self._fingerprints = KeyedDraws(seed, "fingerprints")

    def at(self, person: Array, time: Array) -> tuple[Array, Array, Array]:
        """Each payer's device, how far from home its address seems to be, and in which country."""
        people, day = self._society.people, (time / DAY).astype(int)
        sitting = (person << 24) + (time / (3 * HOUR)).astype(int)  # one device for a while
        kind = _DEVICE_SHARES.searchsorted(self._kinds.each(sitting))
        replaced = (people.phase_days[person] * (kind + 1) + day) // people.device_days[person]
        own = (person << 24) + replaced
        common = (person // 2) % (len(people) // PEOPLE_A_COMMON_DEVICE + 1)
        device = np.choose(kind, [own, own, person // 2, common, sitting]) * 8 + kind
        # A computer keeps its address, as a fraudster's does. The others get one for a sitting.
        address = np.where(kind == _COMPUTER, -own, sitting)
        return self._fingerprints.each(device) * SHORT_IDS, *self._places(person, day, address)

    def _places(self, person: Array, day: Array, address: Array) -> tuple[Array, Array]:
        society, uniform = self._society, self._addresses.each(address)
        distance_km = 12 * (uniform / (1 - uniform)) ** 0.6  # addresses are only roughly placed
        town = society.town_on(person, day)
        away = np.flatnonzero(town != society.people.town[person])
        distance_km[away] += society.people.from_home_km(
            person[away], *society.towns_km[:, town[away]]
        )
        hiding, own_country = self._addresses.each(address, 1), society.people.country[person]
        country = np.where(hiding > 1 - FROM_OWN_COUNTRY, own_country, HOME)
        hidden = np.flatnonzero(hiding < VPN_SHARE)
        distance_km[hidden], country[hidden] = far_address(uniform[hidden])
        return distance_km.clip(max=FARTHEST_KM), country
