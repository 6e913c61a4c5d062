PYTHON ?= python3
VENV ?= .venv
PINS ?= --constraint constraints.txt
BIN := $(abspath $(VENV))/bin
WORKSPACE := $(abspath $(VENV))/ros
SHELL := bash

ifdef ROS_DISTRO
# The sourced installation, whose Python packages were built against NumPy 1.
VENV_FLAGS := --system-site-packages
PINS := 'numpy<2'
else
PREPARE_ROS := $(BIN)/python ros/prepare.py
STAND_INS := $(WORKSPACE)/stand_ins
export AMENT_PREFIX_PATH := $(abspath $(VENV))
export CMAKE_PREFIX_PATH := $(abspath $(VENV))
endif
export PATH := $(BIN):$(PATH)
PYTEST := OMP_NUM_THREADS=1 python -m pytest --numprocesses 2 --dist loadfile
IN_ROS := source $(WORKSPACE)/install/local_setup.bash &&

# What colcon copies or compiles. The Python sources are linked.
BUILT := $(wildcard src/*/package.xml src/*/setup.* src/grounding_msgs/*/* launch/*)

bench: BENCHMARKS ?= speed interfaces formats robots scaling page graph halting clock_speed \
	navigator_speed
figures: BENCHMARKS ?= tutor accuracy watching arm speech clock clock_transfer navigator \
	navigator_base

.PHONY: setup demo lint test test-py312 test-install bench figures clean

setup: $(WORKSPACE)/.built

$(BIN)/.installed: pyproject.toml constraints.txt ros/prepare.py ros/wheels.txt
	$(PYTHON) -m venv $(VENV_FLAGS) $(VENV)
	$(BIN)/pip install --quiet $(PINS) --editable '.[dev]'
	$(PREPARE_ROS)
	touch $@

$(WORKSPACE)/.built: $(BIN)/.installed $(BUILT)
	$(BIN)/python -m colcon --log-base $(WORKSPACE)/log build --base-paths src $(STAND_INS) \
		--build-base $(WORKSPACE)/build --install-base $(WORKSPACE)/install \
		--symlink-install --cmake-args -DBUILD_TESTING=OFF --no-warn-unused-cli
	touch $@

demo: setup
	$(IN_ROS) if command -v ros2 >/dev/null; \
		then ros2 launch grounding demo.launch.xml && \
			exec ros2 launch grounding talk.launch.xml window:=false speech:=false stay:=false; \
		else exec python -m grounding.demo; fi

lint: $(BIN)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint setup
	$(IN_ROS) $(PYTEST)

# What Ubuntu 24.04 and Jazzy have.
test-py312:
	$(MAKE) setup PYTHON=python3.12 VENV=.venv312 PINS="'numpy==1.26.*'"
	source .venv312/bin/activate && source .venv312/ros/install/local_setup.bash && \
		AMENT_PREFIX_PATH=$$AMENT_PREFIX_PATH:$(CURDIR)/.venv312 $(PYTEST)

# From a built wheel and from a git URL, each in a clean environment outside the checkout.
test-install:
	set -e; cd $$(mktemp -d); trap 'rm -rf $$PWD' EXIT; \
	$(PYTHON) -m pip wheel --quiet --no-deps $(CURDIR); \
	for source in *.whl git+file://$(CURDIR); do \
		rm -f verbs.model; $(PYTHON) -m venv --clear env; env/bin/pip install --quiet $$source; \
		if env/bin/pip list | grep -E '^(torch|pybullet) '; then exit 1; fi; \
		env/bin/grounding tutor --table --performers 3 --out lessons.csv; \
		env/bin/grounding teach lessons.csv --model verbs.model; \
		env/bin/grounding describe lessons.csv --model verbs.model | grep -c ' block ('; \
		env/bin/grounding perform go --model verbs.model 2>&1 | grep "pip install '.\[arm\]'"; \
	done

# Times everything, or measures how well it learns.
bench figures: setup
	$(BIN)/pip install --quiet $(PINS) --editable '.[bench]'
	$(IN_ROS) for name in $(BENCHMARKS); do python benchmarks/$$name.py || exit; done

clean:
	rm -rf .venv .venv312
