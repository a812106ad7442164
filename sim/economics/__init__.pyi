from .flat_plans import margins as margins
from .flat_plans import payment_margins as payment_margins
from .merchant_statements import statements as statements
from .overview import economics as economics
from .repricing import Repricer as Repricer
