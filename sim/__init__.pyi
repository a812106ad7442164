from .auditing import audit as audit
from .dataset import write_dataset as write_dataset
from .results import Run as Run
from .running import run as run
from .scenario import Scenario as Scenario
from .scenario_files import load_scenario as load_scenario
