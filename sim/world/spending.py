"""What Americans buy by card, and when.

The figures are measured on the Atlanta Fed's Diary of Consumer Payment Choice for October 2019.
Those marked as assumed split a diary row or add what it does not record.
"""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import Category

PRICE_RISE_SINCE_2019 = 1.27


@dataclass
class Spending(Columns):
    """A row for each `Category`."""

    share: Array  # of all payments, in percent
    mu: Array  # the mean of log dollars, in 2019
    sigma: Array  # their standard deviation
    remote: Array  # the share made away from the till, in 2019
    recurring: Array  # the share of those that are subscriptions (assumed)
    keyed: Array  # the share of the other remote ones that are taken by phone (assumed)
    busy_hour: Array  # when its tills are busier than other tills (assumed)
    small: Array  # the share of its sales at merchants that take under $1 million a year (assumed)
    chains: Array  # and at those that take over $100 million (assumed)


_ROWS = {
    Category.RETAIL: (18.3, 3.30, 1.15, 0.30, 0.00, 0.01, 15, 0.11, 0.68),
    # An assumed part of the diary's retail.
    Category.ELECTRONICS: (1.8, 3.90, 1.25, 0.45, 0.00, 0.01, 15, 0.10, 0.72),
    Category.SUPERMARKET: (22.2, 3.28, 1.16, 0.04, 0.00, 0.00, 15, 0.05, 0.74),
    Category.RESTAURANT: (8.2, 3.41, 0.69, 0.02, 0.00, 0.30, 20, 0.40, 0.20),
    Category.FAST_FOOD: (15.4, 2.22, 0.82, 0.06, 0.00, 0.03, 9, 0.20, 0.50),
    # A tank holds only so much, so these two fit the diary's mean and not its logarithms.
    Category.FUEL: (12.3, 3.25, 0.45, 0.03, 0.00, 0.00, 7, 0.07, 0.55),
    # The diary has one row for phone, internet and streaming. The split is assumed.
    Category.DIGITAL: (2.1, 2.00, 1.00, 0.99, 0.45, 0.00, 15, 0.10, 0.70),
    Category.TELECOM: (2.0, 4.40, 0.55, 0.78, 0.70, 0.10, 13, 0.02, 0.90),
    Category.ENTERTAINMENT: (3.3, 3.20, 1.45, 0.47, 0.25, 0.02, 20, 0.20, 0.35),
    # With the taxis and deliveries of the diary's row for travel (assumed to be 0.8 of its 1.1).
    Category.SERVICES: (3.6, 3.40, 1.21, 0.26, 0.15, 0.25, 12, 0.50, 0.15),
    Category.MEDICAL: (2.2, 4.15, 1.44, 0.32, 0.05, 0.35, 11, 0.28, 0.15),
    Category.INSURANCE: (2.1, 4.70, 0.95, 0.89, 0.70, 0.15, 12, 0.05, 0.75),
    Category.UTILITY: (1.7, 4.44, 0.70, 0.95, 0.60, 0.10, 12, 0.04, 0.70),
    # The amounts of these three are assumed: a $3.50 fare, a $570 flight and a $350 stay.
    Category.TRANSIT: (1.2, 1.00, 0.70, 0.29, 0.10, 0.00, 7, 0.05, 0.40),
    Category.TRAVEL: (0.3, 5.88, 0.55, 0.97, 0.00, 0.03, 22, 0.04, 0.85),
    Category.HOTEL: (0.4, 5.40, 0.60, 0.19, 0.00, 0.20, 18, 0.12, 0.55),
    # An assumed part of the diary's other.
    Category.CHARITY: (0.8, 2.80, 1.20, 0.65, 0.30, 0.10, 12, 0.35, 0.15),
    Category.OTHER: (2.1, 3.84, 1.47, 0.50, 0.15, 0.10, 13, 0.35, 0.20),
}
SPENDING = Spending(*np.array([_ROWS[category] for category in Category]).T)

# What sets the pace of a category (assumed). The rest are bought out of habit, at any time.
REGULAR = [Category.FUEL, Category.TELECOM, Category.INSURANCE, Category.UTILITY]
ON_TRIPS = [Category.HOTEL, Category.TRAVEL]
HABITUAL = np.array([category not in (*REGULAR, *ON_TRIPS) for category in Category])

# Percent of a day's payments in each hour from midnight.
# fmt: off
IN_PERSON_HOURS = np.array([
    0.5, 0.4, 0.3, 0.4, 0.4, 1.0, 1.6, 2.8, 3.8, 3.5, 5.8, 8.4,
    10.1, 8.1, 7.9, 7.4, 8.6, 8.8, 7.6, 5.8, 3.0, 1.6, 0.9, 1.4,
])
REMOTE_HOURS = np.array([
    0.7, 0.2, 0.5, 0.6, 0.6, 0.7, 3.2, 2.9, 7.8, 7.6, 7.8, 5.0,
    6.9, 5.4, 6.5, 7.2, 6.7, 7.8, 4.8, 4.0, 4.7, 4.1, 2.4, 1.7,
])
# fmt: on
WEEKDAYS_FROM_MONDAY = np.array([0.99, 0.95, 0.91, 1.01, 1.09, 1.17, 0.88])


def shares_by_way(remote_share: float) -> Array:
    """Each category's share of all payments, in three rows: in person, remote, by subscription.

    Every category's odds of being remote grow by one factor, which leaves the category mix alone.
    """
    share = SPENDING.share / SPENDING.share.sum()
    growth = np.linspace(-25, 25, 501)

    def remote_after(log_factor: Array) -> Array:
        odds = SPENDING.remote / (1 - SPENDING.remote) * np.exp(log_factor)[..., None]
        return share * odds / (1 + odds)

    remote = remote_after(np.interp([remote_share], remote_after(growth).sum(axis=1), growth))[0]
    recurring = remote * SPENDING.recurring
    return np.array([share - remote, remote - recurring, recurring]).clip(1e-12)
