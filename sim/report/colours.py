"""Colours by meaning. Each has a light and a dark value in assets/theme.css.

The hues follow Okabe and Ito's set, and differ in lightness where colour blindness joins them.
"""

INK = "var(--ink)"
MUTED = "var(--grey)"
ACCENT = "var(--blue)"

APPROVED = GAIN = "var(--blue)"
DECLINED = "var(--orange)"
FRAUD = LOSS = "var(--red)"
FAILED = "var(--purple)"  # the system's fault: no answer, or an actor out of service
CHALLENGED = "var(--sky)"

# For series that have no meaning of their own, in this order.
SERIES = [f"var(--{hue})" for hue in ("blue", "orange", "green", "purple", "sky", "brown", "grey")]

_PARTIES = {
    "issuer": "blue",
    "network": "orange",
    "acquirer": "green",
    "processor": "sky",
    "facilitator": "purple",
    "gateway": "brown",
    "merchant": "slate",
    "pos": "slate",
    "cardholder": "yellow",
}


def party(name: str) -> str:
    """The colour of a party or an actor, from any name that holds its kind, as "Issuer 3" does."""
    hue = next((hue for kind, hue in _PARTIES.items() if kind in name.lower()), "grey")
    return f"var(--{hue})"
