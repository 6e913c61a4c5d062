# A sentence, and the ids of the objects that it was said about. An id is empty if unknown.
string sentence
string trajector
string landmark
string second_landmark
