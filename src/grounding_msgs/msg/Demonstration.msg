# One performance. The sentence and the roles may be empty.
string name
string performer
Utterance utterance
Track[] tracks

# Where it is stored, if anywhere.
string source

# Why the motion cannot be judged, if part of it is known to be missing.
string flaw

# The ids of objects that were given names, and each of those names.
string[] named
string[] names
