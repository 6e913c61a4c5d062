"""The one way that a node starts, spins and stops."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions

from grounding_base.errors import GroundingError
from grounding_base.stop_word import StopWord

# Seconds that a node which is told to stop may go on starting, and may take to leave the graph.
GRACE, LEAVING = 3, 10
# Hears best-effort and reliable publishers alike.
SENSOR = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
CURRENT = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

DDS_PROFILE = Path(__file__).with_name("fastdds.xml")
# Jazzy knows only the second name, and later distributions warn of it.
PROFILE_VARIABLES = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"


class Shell(Node):  # type: ignore[misc]
    """A node around ROS-free logic. Set `finished` to end the process."""

    finished = False

    def setting[T: (bool, int, float, str)](self, name: str, default: T, description: str) -> T:
        """Declare a parameter that is read once, at the start."""
        # Launch files cannot tell 2 from 2.0, or the id "7" from a number.
        about = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
        value = self.declare_parameter(name, default, about).value
        if isinstance(default, str):
            return str("" if value is None else value)
        if type(value) is not type(default) and (type(value), type(default)) != (int, float):
            kind = type(default).__name__
            raise GroundingError(f"the parameter {name} is {value!r}; give a {kind}: {description}")
        return type(default)(value)

    def stop_word(self) -> StopWord:
        return StopWord(self.setting("stop_word", "stop", "The word or words that halt the robot."))

    def now(self) -> float:
        """Seconds on this node's clock, which follows `use_sim_time`."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def diagnose(self, check: Callable[[], tuple[str | None, dict[str, object]]]) -> None:
        """Publish `check`'s complaint, if any, and its figures each second. Log new complaints."""
        publisher = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        logged = None

        def report() -> None:
            nonlocal logged
            complaint, figures = check()
            if complaint and complaint != logged:
                self.get_logger().warning(complaint)
            logged = complaint
            status = DiagnosticStatus(
                level=DiagnosticStatus.WARN if complaint else DiagnosticStatus.OK,
                name=self.get_fully_qualified_name(),
                hardware_id="grounding",
                message=complaint or "ok",
                values=[KeyValue(key=key, value=str(value)) for key, value in figures.items()],
            )
            message = DiagnosticArray(status=[status])
            message.header.stamp = self.get_clock().now().to_msg()
            publisher.publish(message)

        self.every(1.0, report)

    def every(self, seconds: float, callback: Callable[[], object]) -> Any:
        """A timer on the wall clock, which runs even if no /clock arrives."""
        steady = rclpy.clock.Clock(clock_type=rclpy.clock.ClockType.STEADY_TIME)
        return self.create_timer(seconds, callback, clock=steady)

    def close(self) -> None:
        """Called once before the node is destroyed."""


def start_ros(arguments: list[str] | None = None) -> None:
    """Sourcing Jazzy sets the discovery range to SUBNET, so that is nobody's choice: use ours."""
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = os.environ.get("GROUNDING_DISCOVERY", "LOCALHOST")
    if os.environ.keys().isdisjoint(PROFILE_VARIABLES):
        jazzy = version("rclpy").startswith("7.")  # the wheels set no ROS_DISTRO
        os.environ[PROFILE_VARIABLES[jazzy]] = str(DDS_PROFILE)
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)


def run(*factories: Callable[[], Shell], arguments: list[str] | None = None) -> bool:
    """Spin these nodes in one thread, until one is finished (True) or a signal comes (False)."""
    stopped: list[int] = []
    starting = True

    def stop(number: int, _: object) -> None:
        stopped.append(number)
        if starting:  # that may take minutes, as when a model is downloaded
            signal.signal(signal.SIGALRM, lambda *_: os._exit(0) if starting else None)
            signal.alarm(GRACE)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    start_ros(arguments)
    executor, nodes = SingleThreadedExecutor(), []
    try:
        for factory in factories:
            nodes.append(factory())
            executor.add_node(nodes[-1])
        gc.freeze()  # searching Numba's objects for cycles would hold up a heartbeat
        starting = False
        signal.alarm(0)
        while not (stopped or any(node.finished for node in nodes)):
            executor.spin_once(timeout_sec=0.1)
    except GroundingError as error:
        sys.exit(f"error: {error}")
    finally:
        for node in nodes:
            node.close()
        if stopped:  # all is saved, so a hang inside DDS must not keep the process alive
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(LEAVING)
        executor.shutdown(timeout_sec=0)
        for node in nodes:
            node.destroy_node()
        rclpy.shutdown()
    return not stopped
