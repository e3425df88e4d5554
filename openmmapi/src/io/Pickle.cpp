#include "io/Pickle.h"

namespace BioEmuPlugin {

namespace {

// Named as in Python's pickletools.
enum Opcode : uint8_t {
    MARK = '(',
    EMPTY_TUPLE = ')',
    STOP = '.',
    BINBYTES = 'B',
    SHORT_BINBYTES = 'C',
    BINFLOAT = 'G',
    BININT = 'J',
    BININT1 = 'K',
    BININT2 = 'M',
    NONE = 'N',
    BINPERSID = 'Q',
    REDUCE = 'R',
    BINUNICODE = 'X',
    EMPTY_LIST = ']',
    APPEND = 'a',
    BUILD = 'b',
    GLOBAL = 'c',
    APPENDS = 'e',
    BINGET = 'h',
    LONG_BINGET = 'j',
    BINPUT = 'q',
    LONG_BINPUT = 'r',
    SETITEM = 's',
    TUPLE = 't',
    SETITEMS = 'u',
    EMPTY_DICT = '}',
    PROTO = 0x80,
    NEWOBJ = 0x81,
    TUPLE1 = 0x85,
    TUPLE2 = 0x86,
    TUPLE3 = 0x87,
    NEWTRUE = 0x88,
    NEWFALSE = 0x89,
    LONG1 = 0x8a,
    SHORT_BINUNICODE = 0x8c,
    STACK_GLOBAL = 0x93,
    MEMOIZE = 0x94,
    FRAME = 0x95
};

// A state dict of the released size has about 5,000 values, with a few dozen bytes in each.
constexpr size_t MaxValues = 1000000, MaxTextLength = 1000, MaxArguments = 100;

[[noreturn]] void failAsDamaged() {
    fail("its list of tensors is damaged");
}

} // namespace

Pickle::Pickle(ByteReader& reader) {
    for (auto opcode = reader.take<uint8_t>(); opcode != STOP; opcode = reader.take<uint8_t>())
        execute(opcode, reader);
    root = &top();
}

PickleValue& Pickle::push(Kind kind, std::string_view text, int64_t integer) {
    if (values.size() == MaxValues)
        fail("it holds more than {} objects", MaxValues);
    stack.push_back(
        &values.emplace_back(PickleValue{kind, integer, std::string(text.substr(0, MaxTextLength)), {}, {}}));
    return top();
}

PickleValue& Pickle::top() {
    if (stack.empty())
        failAsDamaged();
    return *stack.back();
}

std::vector<const PickleValue*> Pickle::pop(size_t count) {
    if (count > stack.size())
        failAsDamaged();
    std::vector<const PickleValue*> items(stack.end() - static_cast<ptrdiff_t>(count), stack.end());
    stack.resize(stack.size() - count);
    return items;
}

std::vector<const PickleValue*> Pickle::popToMark() {
    if (marks.empty())
        failAsDamaged();
    const size_t mark = marks.back();
    marks.pop_back();
    return pop(stack.size() - mark);
}

void Pickle::pushSequence(std::vector<const PickleValue*> items) {
    push(Kind::Sequence).items = std::move(items);
}

void Pickle::append(const std::vector<const PickleValue*>& items) {
    top().items.insert(top().items.end(), items.begin(), items.end());
}

void Pickle::setEntries(const std::vector<const PickleValue*>& items) {
    for (size_t i = 0; i + 1 < items.size(); i += 2)
        top().entries.emplace_back(items[i], items[i + 1]);
}

void Pickle::recall(size_t key) {
    if (!memo.contains(key))
        failAsDamaged();
    stack.push_back(memo[key]);
}

void Pickle::execute(uint8_t opcode, ByteReader& reader) {
    // clang-format off
    switch (opcode) {
    case PROTO: reader.take(1); break;
    case FRAME: reader.take(8); break;
    case MARK: marks.push_back(stack.size()); break;
    case NONE: case NEWTRUE: case NEWFALSE: push(Kind::Other); break;
    case BINFLOAT: push(Kind::Other, reader.take(8)); break;
    case BININT: push(Kind::Integer, {}, reader.take<int32_t>()); break;
    case BININT1: push(Kind::Integer, {}, reader.take<uint8_t>()); break;
    case BININT2: push(Kind::Integer, {}, reader.take<uint16_t>()); break;
    case LONG1: push(Kind::Other, reader.take(reader.take<uint8_t>())); break; // Past any size that is accepted
    case SHORT_BINUNICODE: case SHORT_BINBYTES: push(Kind::Text, reader.take(reader.take<uint8_t>())); break;
    case BINUNICODE: case BINBYTES: push(Kind::Text, reader.take(reader.take<uint32_t>())); break;
    case EMPTY_TUPLE: case EMPTY_LIST: pushSequence({}); break;
    case TUPLE1: case TUPLE2: case TUPLE3: pushSequence(pop(opcode - TUPLE1 + 1)); break;
    case TUPLE: pushSequence(popToMark()); break;
    case APPEND: append(pop(1)); break;
    case APPENDS: append(popToMark()); break;
    case EMPTY_DICT: push(Kind::Dictionary); break;
    case SETITEM: setEntries(pop(2)); break;
    case SETITEMS: setEntries(popToMark()); break;
    case BUILD: pop(1); break;
    case BINPUT: memo[reader.take<uint8_t>()] = &top(); break;
    case LONG_BINPUT: memo[reader.take<uint32_t>()] = &top(); break;
    case MEMOIZE: memo.emplace(memo.size(), &top()); break;
    case BINGET: recall(reader.take<uint8_t>()); break;
    case LONG_BINGET: recall(reader.take<uint32_t>()); break;
    // clang-format on
    case GLOBAL: {
        const std::string module(reader.takeLine());
        push(Kind::Global, module + "." + std::string(reader.takeLine()));
        break;
    }
    case STACK_GLOBAL: {
        const auto names = pop(2);
        push(Kind::Global, names[0]->text + "." + names[1]->text);
        break;
    }
    case BINPERSID:
    case REDUCE:
    case NEWOBJ: {
        const auto operands = pop(opcode == BINPERSID ? 1 : 2);
        if (operands.back()->items.size() > MaxArguments)
            failAsDamaged();
        push(opcode == BINPERSID ? Kind::PersistentId : Kind::Call, operands[0]->text).items = operands.back()->items;
        break;
    }
    default:
        fail("it holds something that no state dict does (pickle opcode 0x{:02x})", opcode);
    }
}

} // namespace BioEmuPlugin
