# Or kilted, or jazzy.
ARG DISTRO=lyrical
FROM ros:${DISTRO}

SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /opt/grounding
COPY . src/grounding

# rosdep installs what apt has. The rest goes into an environment that sees ROS's packages.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-venv python3-dev libportaudio2 \
    && rosdep update --rosdistro "$ROS_DISTRO" \
    && rosdep install --from-paths src --ignore-src --rosdistro "$ROS_DISTRO" --default-yes \
    && rm -rf /var/lib/apt/lists/*

# hadolint ignore=DL3013,SC1091
RUN source "/opt/ros/$ROS_DISTRO/setup.bash" \
    && python3 -m venv --system-site-packages .venv \
    && .venv/bin/pip install --no-cache-dir './src/grounding[all,ros]' \
    && .venv/bin/python -m colcon build --cmake-args -DBUILD_TESTING=OFF

# Any user may run this image, so whatever is written goes to the volumes.
ENV HOME=/data/home NUMBA_CACHE_DIR=/data/home/numba
WORKDIR /data
ENTRYPOINT ["/bin/bash", "-c", "source /opt/grounding/install/setup.bash && exec \"$@\"", "--"]
CMD ["ros2", "launch", "grounding", "demo.launch.xml"]
