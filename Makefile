VERSION := $(file < .python-version)
VENV ?= .venv
# The distribution whose wheels stand in for ROS, where none is sourced.
WHEELS ?= kilted
BIN := $(abspath $(VENV))/bin
WORKSPACE := $(abspath $(VENV))/ros
SHELL := bash

ifdef ROS_DISTRO
# A node runs in its distribution's interpreter, beside that distribution's Python packages.
PYTHON ?= /usr/bin/python3
VENV_FLAGS := --system-site-packages
PINS ?= --editable '.[ros]'
else
PYTHON ?= python$(VERSION)
PINS ?= --constraint constraints.txt
PREPARE_ROS := $(BIN)/python ros/prepare.py $(WHEELS)
STAND_INS := $(WORKSPACE)/stand_ins
# The wheels have no ros2 command.
SELECTION := -m 'not ros2_command'
export AMENT_PREFIX_PATH := $(abspath $(VENV))
export CMAKE_PREFIX_PATH := $(abspath $(VENV))
endif
OUTER_PATH := $(PATH)
export PATH := $(BIN):$(PATH)
IN_ROS := source $(WORKSPACE)/install/local_setup.bash &&
INSTALL := $(BIN)/pip install --quiet $(PINS) --editable
# Named after what it was made with, so that another interpreter or ROS gets a new environment.
MADE := $(BIN)/.$(notdir $(PYTHON))-$(or $(ROS_DISTRO),$(WHEELS))

# What colcon copies or compiles. The Python sources are linked.
BUILT := $(wildcard src/*/package.xml src/*/setup.* src/grounding_msgs/*/* launch/*)

bench: BENCHMARKS ?= speed interfaces formats robots kinematics scaling page graph halting clock_speed \
	navigator_speed
figures: BENCHMARKS ?= tutor accuracy kitchen novelty watching arm speech clock clock_transfer navigator \
	navigator_base

.PHONY: setup demo lint programs pytest test test-py312 test-install bench figures clean

setup: $(BIN)/.dev $(WORKSPACE)/.built

$(MADE):
ifeq ($(ROS_DISTRO),humble)
	$(error Humble has Python 3.10, which is too old; use Jazzy, Kilted or Lyrical)
endif
	@PATH="$(OUTER_PATH)" $(PYTHON) -c 'import ensurepip' 2>/dev/null || { echo "$(PYTHON) with venv is \
	missing; get it with 'uv python install $(or $(patsubst python%,%,$(notdir $(PYTHON))),$(VERSION))' \
	or from your package manager, or name it: make PYTHON=PATH" >&2; exit 1; }
	PATH="$(OUTER_PATH)" $(PYTHON) -m venv $(VENV_FLAGS) $(if $(wildcard $(VENV)/pyvenv.cfg),--clear) $(VENV)
	touch $@

$(BIN)/.demo: $(MADE) pyproject.toml constraints.txt ros/prepare.py ros/$(WHEELS).txt
	@echo "Installing what the demo needs. The first time, PyBullet compiles for several minutes."
	$(INSTALL) '.[demo]'
	$(PREPARE_ROS)
	touch $@

$(BIN)/.dev: $(BIN)/.demo
	@echo "Installing the rest. The first time, torch is a download of about 3 GB."
	$(INSTALL) '.[dev]'
	touch $@

$(WORKSPACE)/.built: $(BIN)/.demo $(BUILT)
	$(BIN)/python -m colcon --log-base $(WORKSPACE)/log build --base-paths src $(STAND_INS) \
		--build-base $(WORKSPACE)/build --install-base $(WORKSPACE)/install \
		--symlink-install --cmake-args -DBUILD_TESTING=OFF
	touch $@

demo: $(WORKSPACE)/.built
	$(IN_ROS) if command -v ros2 >/dev/null; \
		then ros2 launch grounding demo.launch.xml && \
			exec ros2 launch grounding talk.launch.xml window:=false speech:=false stay:=false; \
		else exec python -m grounding.demo; fi

lint: $(BIN)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests drive a browser, speak, open a microphone and make network namespaces.
programs:
	@missing=; \
	for need in chromium:chromium espeak-ng:espeak-ng ip:iproute2 c++:g++; do \
		command -v $${need%:*} >/dev/null || missing+=" $${need#*:}"; \
	done; \
	/sbin/ldconfig -p | grep -q libportaudio || missing+=" libportaudio2"; \
	[ -z "$$missing" ] || { echo "The tests need more: sudo apt-get install$$missing" >&2; exit 1; }

pytest: programs setup
	$(IN_ROS) OMP_NUM_THREADS=1 python -m pytest --numprocesses 2 --dist loadfile $(SELECTION)

test: programs lint pytest

# What Ubuntu 24.04 and Jazzy have. PYENV_VERSION keeps pyenv from following .python-version.
test-py312:
	PYENV_VERSION=3.12 $(MAKE) pytest PYTHON=python3.12 VENV=.venv312 WHEELS=jazzy \
		PINS="--editable '.[ros]'"

# From a built wheel and from a git URL, each in a clean environment outside the checkout.
test-install: PLAIN_PYTHON ?= python3.15
test-install:
	set -e; cd $$(mktemp -d); trap 'rm -rf $$PWD' EXIT; \
	$(PLAIN_PYTHON) -m pip wheel --quiet --no-deps $(CURDIR); \
	for source in *.whl git+file://$(CURDIR); do \
		rm -f verbs.model; $(PLAIN_PYTHON) -m venv --clear env; env/bin/pip install --quiet $$source; \
		if env/bin/pip list | grep -E '^(torch|pybullet) '; then exit 1; fi; \
		env/bin/grounding tutor --table --performers 3 --out lessons.csv; \
		env/bin/grounding teach lessons.csv --model verbs.model; \
		env/bin/grounding describe lessons.csv --model verbs.model | grep -c ' block ('; \
		env/bin/grounding perform go --model verbs.model 2>&1 | grep "pip install '.\[arm\]'"; \
	done

# Times everything, or measures how well it learns.
bench figures: setup
	$(INSTALL) '.[bench]'
	$(IN_ROS) for name in $(BENCHMARKS); do python benchmarks/$$name.py || exit; done

clean:
	rm -rf .venv .venv312
