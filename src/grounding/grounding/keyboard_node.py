"""Drives the graph from a terminal of its own, since `ros2 launch` forwards no input."""

import sys
import threading
import time
from queue import SimpleQueue
from typing import Any

from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger

from grounding.keyboard_modes import RECORDING, Mode
from grounding_base.errors import GroundingError
from grounding_base.node import Shell
from grounding_base.text import plain

# Seconds to wait for the graph, and for nodes that are starting. Their first start compiles.
PATIENCE, STARTING = 10.0, 180.0


class KeyboardNode(Shell):
    def __init__(self, mode: Mode) -> None:
        super().__init__("keyboard")
        self._mode = mode
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._call: Any = None
        self._began = self._reachable = time.monotonic()
        self._quiet_until = 0.0
        self._keys = {key: self.create_client(Trigger, name) for key, name in mode.keys.items()}
        self._listen = self.create_client(SetBool, "speech/listen")
        self._teach_mode = self.create_client(SetBool, "speech/teach_mode")
        self._listening = False
        self._sentence = self.create_publisher(String, mode.topic, 10)
        for topic, lead in mode.shown.items():
            self.create_subscription(
                String, topic, lambda m, lead=lead: print(lead + plain(m.data), flush=True), 50
            )
        self.every(0.02, self._act)
        print(mode.help, flush=True)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        # Unbuffered, or this thread would hold the buffer's lock when the program ends.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keys:
            for line in keys:
                self._lines.put(line.decode(errors="replace").strip())
        self._lines.put("q")

    def _act(self) -> None:
        """One line at a time, so that a sentence cannot overtake a key."""
        now = time.monotonic()
        ready = all(client.service_is_ready() for client in self._keys.values())
        if not (ready and self._sentence.get_subscription_count()) or (
            self._call and not self._call.done()
        ):
            servers = {service.split("/")[0] for service in self._mode.keys.values()}
            starting = not ready and servers <= set(self.get_node_names())
            if starting and now - self._began < STARTING:
                self._reachable = now
            if now - self._reachable > PATIENCE:
                raise GroundingError(
                    f"the graph does not answer; run `ros2 launch grounding {self._mode.launch}` "
                    "with the same ROS_DOMAIN_ID"
                )
            return
        self._reachable = now
        if now < self._quiet_until or self._lines.empty():
            return
        line, self._quiet_until = self._lines.get(), now + 0.2
        if line.lower() == "q":
            self.finished = True
        elif line.lower() == "v":
            self._push_to_talk()
        elif line.lower() in self._keys:
            self._call = self._keys[line.lower()].call_async(Trigger.Request())
        else:
            self._sentence.publish(String(data=line))

    def _push_to_talk(self) -> None:
        """The mode is set first, so that a spoken lesson is never taken for a command."""
        if not (self._listen.service_is_ready() and self._teach_mode.service_is_ready()):
            print("No speech node is running; launch with speech:=true.", flush=True)
            return

        def listen(_: Any) -> None:
            request = SetBool.Request(data=not self._listening)
            self._listen.call_async(request).add_done_callback(report)

        def report(call: Any) -> None:
            self._listening = call.result().success and not self._listening
            state = "Listening." if self._listening else "Not listening."
            print(plain(call.result().message or state), flush=True)

        self._call = self._teach_mode.call_async(SetBool.Request(data=self._mode is RECORDING))
        self._call.add_done_callback(listen)
