from .evaluation import Evaluation as Evaluation
from .evaluation import evaluate as evaluate
from .features.catalogue import FEATURES as FEATURES
from .metrics import Confusion as Confusion
from .metrics import Ranking as Ranking
from .settings import Model as Model
