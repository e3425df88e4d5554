#pragma once

#include "io/ByteReader.h"
#include <deque>
#include <map>
#include <vector>

namespace BioEmuPlugin {

/** A pickled value, described but never constructed: a call stays a call. */
struct PickleValue {
    enum class Kind : uint8_t { Other, Integer, Text, Sequence, Dictionary, Global, Call, PersistentId };
    Kind kind = Kind::Other;
    int64_t integer = 0;
    /** A string, or the qualified name of a global or of what is called. */
    std::string text;
    /** The elements of a sequence or a persistent id, or the arguments of a call. */
    std::vector<const PickleValue*> items;
    /** The entries of a dictionary, or those that were set on the result of a call. */
    std::vector<std::pair<const PickleValue*, const PickleValue*>> entries;
};

/** Reads the data in a Python pickle of protocol 2 to 5. It imports nothing and calls nothing. */
class Pickle {
public:
    /** Consumes one pickle. */
    explicit Pickle(ByteReader& reader);
    const PickleValue& getRoot() const { return *root; }

private:
    using Kind = PickleValue::Kind;
    void execute(uint8_t opcode, ByteReader& reader);
    PickleValue& push(Kind kind, std::string_view text = {}, int64_t integer = 0);
    PickleValue& top();
    std::vector<const PickleValue*> pop(size_t count);
    std::vector<const PickleValue*> popToMark();
    void pushSequence(std::vector<const PickleValue*> items);
    void append(const std::vector<const PickleValue*>& items);
    void setEntries(const std::vector<const PickleValue*>& items);
    void recall(size_t key);

    std::deque<PickleValue> values; // Owned in one place, since they may refer to each other in cycles.
    std::vector<PickleValue*> stack;
    std::vector<size_t> marks;
    std::map<size_t, PickleValue*> memo;
    const PickleValue* root = nullptr;
};

} // namespace BioEmuPlugin
