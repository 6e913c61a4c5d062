from setuptools import find_packages, setup

NAME = "arm_motion"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[f"{NAME}*"]),
    package_data={NAME: ["py.typed", "robots/*.yaml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "guard = arm_motion.guard_node:main",
            "calibrate = arm_motion.calibration_node:main",
        ]
    },
)
