from .checks import assert_parity as assert_parity
from .checks import check_generated as check_generated
from .checks import check_table as check_table
from .foreign.check import check_implementation as check_implementation
from .foreign.results import ImplementationParity as ImplementationParity
from .junit import write_junit as write_junit
from .results import MethodParity as MethodParity
