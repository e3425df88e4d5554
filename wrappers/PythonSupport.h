#pragma once

// What the SWIG module needs to pass arrays, callbacks and errors between Python and C++.

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include "OpenMMBioEmu.h"
#include <Python.h>
#include <numpy/arrayobject.h>
#include <string_view>

namespace BioEmuPlugin {

/** Thrown through C++ when Python's own error is already set. */
struct PythonError {};

class HoldGil {
public:
    HoldGil() : state(PyGILState_Ensure()) {}
    ~HoldGil() { PyGILState_Release(state); }
    HoldGil(const HoldGil&) = delete;
    HoldGil& operator=(const HoldGil&) = delete;

private:
    PyGILState_STATE state;
};

/** Lets other Python threads run during a call, and Ctrl-C stop it. */
class LongCall {
public:
    LongCall() : state(PyEval_SaveThread()) {}
    ~LongCall() { PyEval_RestoreThread(state); }
    LongCall(const LongCall&) = delete;
    LongCall& operator=(const LongCall&) = delete;

private:
    PyThreadState* state;
    InterruptScope interrupts{[] {
        const HoldGil gil;
        if (PyErr_CheckSignals() != 0)
            throw PythonError();
    }};
};

using Reference = std::shared_ptr<PyObject>;

/** Take over the new reference that a call to Python returned. */
inline Reference own(PyObject* object) {
    if (object == nullptr)
        throw PythonError();
    return {object, [](PyObject* last) {
                const HoldGil gil;
                Py_DECREF(last);
            }};
}

inline PyArrayObject* asArray(const Reference& array) {
    return reinterpret_cast<PyArrayObject*>(array.get());
}

/** Convert any array into C++ memory of the given shape. */
inline void copyArray(const Reference& array, std::vector<int64_t>& shape, float* values) {
    const Reference target = own(PyArray_SimpleNewFromData(std::ssize(shape), shape.data(), NPY_FLOAT, values));
    if (PyArray_CopyInto(asArray(target), asArray(array)) != 0)
        throw PythonError();
}

inline Tensor toTensor(PyObject* object) {
    const Reference array = own(PyArray_FROM_O(object));
    PyArrayObject* const source = asArray(array);
    if (!PyArray_ISFLOAT(source) && !PyArray_ISINTEGER(source))
        throw OpenMM::OpenMMException("An array must hold real numbers.");
    Tensor tensor{{PyArray_DIMS(source), PyArray_DIMS(source) + PyArray_NDIM(source)},
                  std::vector<float>(PyArray_SIZE(source))};
    copyArray(array, tensor.shape, tensor.values.data());
    return tensor;
}

/** A new array that takes over a tensor's memory. */
inline PyObject* toArray(Tensor tensor) {
    auto* const kept = new Tensor(std::move(tensor));
    kept->values.reserve(1); // NumPy takes a null pointer as a request for memory of its own.
    PyObject* const owner = PyCapsule_New(
        kept, nullptr, [](PyObject* capsule) { delete static_cast<Tensor*>(PyCapsule_GetPointer(capsule, nullptr)); });
    PyObject* const array =
        PyArray_SimpleNewFromData(std::ssize(kept->shape), kept->shape.data(), NPY_FLOAT, kept->values.data());
    PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array), owner);
    return array;
}

inline std::function<void(double)> toCallback(PyObject* function) {
    return [function](double value) {
        const HoldGil gil;
        own(PyObject_CallFunction(function, "d", value));
    };
}

inline Reference decodeText(std::string_view text) {
    return own(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

/** A WarningHandler. */
inline void logInPython(const std::string& message) {
    const HoldGil gil;
    const Reference logging = own(PyImport_ImportModule("logging"));
    const Reference logger = own(PyObject_CallMethod(logging.get(), "getLogger", "s", "openmmbioemu"));
    own(PyObject_CallMethod(logger.get(), "warning", "sO", "%s", decodeText(message).get()));
}

/** Frames from a Python function of the first frame and the count. */
class PythonFrameSource : public FrameSource {
public:
    PythonFrameSource(PyObject* reader, int numFrames) : numFrames(numFrames) {
        const HoldGil gil;
        this->reader = own(Py_NewRef(reader));
    }
    int getNumFrames() const override { return numFrames; }
    void read(int first, int count, std::span<float> positions) const override {
        if (count == 0)
            return;
        const HoldGil gil;
        std::vector<int64_t> shape = {count, std::ssize(positions) / count / 3, 3};
        const Reference frames = own(PyObject_CallFunction(reader.get(), "ii", first, count));
        copyArray(own(PyArray_FROM_O(frames.get())), shape, positions.data());
    }

private:
    Reference reader;
    int numFrames;
};

/** Call this in a catch block, to make the exception Python's. */
inline void raiseCurrentException() {
    try {
        throw;
    } catch (const PythonError&) {
        return;
    } catch (const std::bad_alloc&) {
        PyErr_SetString(PyExc_MemoryError, "There is not enough memory.");
    } catch (const std::exception& error) {
        const Reference type =
            own(PyObject_GetAttrString(own(PyImport_ImportModule("openmm")).get(), "OpenMMException"));
        PyErr_SetObject(type.get(), decodeText(error.what()).get());
    }
}

} // namespace BioEmuPlugin
