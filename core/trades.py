"""The trades within each category, with their merchant category codes (MCCs).

The codes are the real ones of ISO 18245. A category's first trade is its most usual.
"""

from .vocabulary import Category

# By MCC, the words that end such a merchant's name.
TRADES: dict[Category, dict[int, str]] = {
    Category.RETAIL: {5399: "Stores|Goods", 5651: "Clothing", 5200: "Hardware", 5942: "Books"},
    Category.SUPERMARKET: {5411: "Market|Grocers|Foods"},
    Category.RESTAURANT: {5812: "Grill|Kitchen|Bistro", 5813: "Tavern"},
    Category.FAST_FOOD: {5814: "Burgers|Coffee|Tacos|Pizza"},
    Category.FUEL: {5542: "Fuel|Gas", 5541: "Gas & Go"},
    Category.ELECTRONICS: {5732: "Electronics|Audio"},
    Category.DIGITAL: {5815: "Stream|Media", 5816: "Games", 5817: "Apps"},
    Category.TELECOM: {4814: "Wireless|Mobile", 4899: "Cable"},
    Category.ENTERTAINMENT: {7832: "Cinemas", 7922: "Tickets", 7997: "Club"},
    Category.SERVICES: {7230: "Salon", 7538: "Auto Care", 4121: "Cabs", 7216: "Cleaners"},
    Category.MEDICAL: {8011: "Clinic|Health", 8021: "Dental", 8043: "Optical"},
    Category.INSURANCE: {6300: "Insurance|Mutual"},
    Category.UTILITY: {4900: "Power|Water|Energy"},
    Category.TRANSIT: {4111: "Transit|Bus Lines"},
    Category.TRAVEL: {4511: "Air|Airways", 4722: "Travel"},
    Category.HOTEL: {7011: "Hotel|Inn|Suites"},
    Category.CHARITY: {8398: "Foundation|Relief"},
    Category.OTHER: {5999: "Supply", 7299: "Services", 8299: "Academy"},
}
USUAL_MCC = [next(iter(TRADES[category])) for category in Category]
CATEGORY_OF_MCC = {mcc: category for category, trades in TRADES.items() for mcc in trades}
