// The C++ API as it is. The openmmbioemu package adds units, files and OpenMM's Python-only classes.
%module native

%{
#include "PythonSupport.h"
#include "bioemu/internal/UngappedMatches.h"
#include "bioemu/internal/XtcValidator.h"
#include <openmm/Force.h>
#include <openmm/Platform.h>
#include <openmm/serialization/XmlSerializer.h>
#include <sstream>
using namespace BioEmuPlugin;
%}

%init %{
    if (PyArray_ImportNumPyAPI() < 0)
        return -1;
    setWarningHandler(logInPython);
%}

%include <std_map.i>
%include <std_pair.i>
%include <std_string.i>
%include <std_unique_ptr.i>
%include <std_vector.i>
%include <stdint.i>

%define TRANSLATE(action)
    try {
        action;
    } catch (...) {
        raiseCurrentException();
        SWIG_fail;
    }
%enddef

%exception {
    TRANSLATE(const LongCall call; $action)
}

// These copy or delete Forces, and a PythonForce takes for granted that it then has the GIL.
%define KEEP_GIL(name)
%exception BioEmuPlugin::name {
    TRANSLATE($action)
}
%enddef
KEEP_GIL(Generator::addForceFromXml)
KEEP_GIL(Generator::removeForce)
KEEP_GIL(Generator::toXml)
KEEP_GIL(Generator::fromXml)
KEEP_GIL(Generator::~Generator)
KEEP_GIL(SamplingRun::SamplingRun)
KEEP_GIL(SamplingRun::~SamplingRun)

%typemap(in) BioEmuPlugin::Tensor (BioEmuPlugin::Tensor converted) {
    TRANSLATE(converted = toTensor($input))
    $1 = std::move(converted);
}
%typemap(in) const BioEmuPlugin::Tensor& (BioEmuPlugin::Tensor converted) {
    TRANSLATE(converted = toTensor($input))
    $1 = &converted;
}
%typecheck(SWIG_TYPECHECK_FLOAT_ARRAY) BioEmuPlugin::Tensor, const BioEmuPlugin::Tensor& "$1 = 1;"
%typemap(out) BioEmuPlugin::Tensor "$result = toArray(std::move($1));"
%typemap(out) const BioEmuPlugin::Tensor& "$result = toArray(*$1);"
%typemap(out) std::pair<BioEmuPlugin::Tensor, BioEmuPlugin::Tensor> {
    $1_ltype both = $1;
    $result = Py_BuildValue("NN", toArray(std::move(both.first)), toArray(std::move(both.second)));
}
// A batch is a tuple of its arrays, of which the lineage is left out unless there is one.
%typemap(out) BioEmuPlugin::AttemptBatch {
    $1_ltype batch = $1;
    PyObject *const positions = toArray(std::move(batch.positions)), *const rotations = toArray(std::move(batch.rotations));
    $result = batch.lineage.values.empty() ? Py_BuildValue("NN", positions, rotations)
                                           : Py_BuildValue("NNN", positions, rotations, toArray(std::move(batch.lineage)));
}
%typemap(in) std::optional<uint64_t> {
    $1 = $input == Py_None ? std::optional<uint64_t>() : PyLong_AsUnsignedLongLong($input);
    if (PyErr_Occurred())
        SWIG_fail;
}
%typemap(in) const std::function<void(double)>& (std::function<void(double)> callback) {
    callback = toCallback($input);
    $1 = &callback;
}
%feature("compactdefaultargs");

// Python gets its own copy of whatever is returned by reference, so that it cannot outlive its owner.
%define COPY_OUT(Type)
%typemap(out) const Type& "$result = SWIG_NewPointerObj(new Type(*$1), $descriptor, SWIG_POINTER_OWN);"
%enddef
COPY_OUT(BioEmuPlugin::Embedding)
COPY_OUT(BioEmuPlugin::Model)
COPY_OUT(BioEmuPlugin::Steering)
COPY_OUT(BioEmuPlugin::Topology)

%ignore BioEmuPlugin::InterruptScope;
%ignore BioEmuPlugin::setWarningHandler;
%ignore BioEmuPlugin::FrameSource;
%ignore BioEmuPlugin::ShortfallException;
%ignore BioEmuPlugin::Model::getData;
%ignore BioEmuPlugin::Ensemble::viewPositions;
%ignore BioEmuPlugin::Ensemble::Ensemble(Topology, std::shared_ptr<const FrameSource>);
%ignore BioEmuPlugin::Generator::Generator(const Model&, const Embedding&, const Properties&);
%ignore BioEmuPlugin::Generator::Generator(const Model&, const Embedding&, OpenMM::Platform&, const Properties&);
%ignore BioEmuPlugin::Generator::getPlatform;
%ignore BioEmuPlugin::Generator::addForce;
%ignore BioEmuPlugin::Generator::getForce;
%ignore BioEmuPlugin::AttemptBatch;
%ignore BioEmuPlugin::SamplingRun::add(const AttemptBatch&);
%ignore BioEmuPlugin::SamplingRun::finish;
%newobject BioEmuPlugin::Generator::fromXml;
#pragma SWIG nowarn=401

namespace BioEmuPlugin {
struct Tensor;
}
%template() std::vector<int>;
%template() std::pair<int, int>;
%template() std::vector<std::pair<int, int>>;
%template() std::vector<uint16_t>;
%template() std::vector<double>;
%template() std::vector<std::string>;
%template() std::map<std::string, std::string>;

%include "bioemu/Runtime.h"
%include "bioemu/Sequence.h"
%include "bioemu/Topology.h"
%template(Atoms) std::vector<BioEmuPlugin::Atom>;
%template(Residues) std::vector<BioEmuPlugin::Residue>;
%include "bioemu/Model.h"
%include "bioemu/Embedding.h"
namespace BioEmuPlugin {
class Ensemble;
}
%std_nodefconst_type(BioEmuPlugin::Ensemble);
%template() std::vector<BioEmuPlugin::Ensemble>;
%naturalvar;
%include "bioemu/Ensemble.h"
%clearnaturalvar;
%include "bioemu/Generator.h"
%include "bioemu/SamplingRun.h"
%include "bioemu/Alignment.h"
%include "bioemu/Structures.h"
%include "bioemu/internal/XtcValidator.h"
%include "bioemu/SideChains.h"
%include "bioemu/Solvent.h"
%include "bioemu/internal/UngappedMatches.h"
%ignore BioEmuPlugin::TrainingProtein::getData;
%unique_ptr(BioEmuPlugin::Trainer)
%std_nodefconst_type(BioEmuPlugin::Embedding);
%template() std::vector<BioEmuPlugin::Embedding>;
%naturalvar;
%include "bioemu/Trainer.h"
%clearnaturalvar;

// From here on a struct is a result, whose members Python gets as copies.
%immutable;
%naturalvar;
COPY_OUT(BioEmuPlugin::Differences)
COPY_OUT(BioEmuPlugin::FreeEnergy)
COPY_OUT(BioEmuPlugin::LandscapeError)
%include "bioemu/SequenceEncoder.h"
%include "bioemu/Stability.h"
%include "bioemu/Clusters.h"
%include "bioemu/SeedBuilder.h"
namespace BioEmuPlugin {
struct EnsembleSummary;
struct ResidueMatch;
struct RunHistory;
}
%template() std::vector<BioEmuPlugin::EnsembleSummary>;
%template() std::vector<BioEmuPlugin::ResidueMatch>;
%template() std::vector<BioEmuPlugin::RunHistory>;
// The matrix of a Coverage is never copied: the object is moved into Python, and getValues() is a read-only view.
%typemap(out) BioEmuPlugin::Coverage {
    $result = SWIG_NewPointerObj(new Coverage(std::move(*&$1)), $&descriptor, SWIG_POINTER_OWN);
}
%typemap(out) const BioEmuPlugin::Tensor& getValues {
    $result = PyArray_New(&PyArray_Type, std::ssize($1->shape), $1->shape.data(), NPY_FLOAT, nullptr,
                          $1->values.data(), 0, NPY_ARRAY_CARRAY_RO, nullptr);
    if ($result == nullptr || PyArray_SetBaseObject((PyArrayObject*)$result, Py_NewRef(swig_obj[0])) != 0)
        SWIG_fail;
}
%include "bioemu/Coverage.h"
%include "bioemu/EnsembleAnalyzer.h"
%include "bioemu/EnsembleComparison.h"
%clearnaturalvar;
%mutable;

%extend BioEmuPlugin::Ensemble {
    static Ensemble fromReader(const Topology& topology, PyObject* reader, int numFrames) {
        return {topology, std::make_shared<PythonFrameSource>(reader, numFrames)};
    }
}

%extend BioEmuPlugin::Generator {
    std::string getPlatformName() const { return $self->getPlatform().getName(); }
    std::string toXml() const {
        std::ostringstream stream;
        OpenMM::XmlSerializer::serialize($self, "Generator", stream);
        return stream.str();
    }
    // Forces cross as XML, so that this module does not depend on how OpenMM was wrapped.
    void addForceFromXml(const std::string& xml) {
        std::istringstream stream(xml);
        $self->addForce(OpenMM::XmlSerializer::deserialize<OpenMM::Force>(stream));
    }
    static Generator* fromXml(const std::string& xml) {
        std::istringstream stream(xml);
        return OpenMM::XmlSerializer::deserialize<Generator>(stream);
    }
}

%extend BioEmuPlugin::SamplingRun {
    Tensor add(const Tensor& positions, const Tensor& rotations, const Tensor& lineage = Tensor()) {
        return $self->add({positions, rotations, lineage});
    }
    int getNumAccepted() const { return static_cast<int>($self->getAcceptedAttempts().size()); }
    /** finish(), but with a shortfall left for the caller to find. */
    Ensemble collect(const std::function<void(double)>& progress) {
        try {
            return $self->finish(progress);
        } catch (const ShortfallException& shortfall) {
            return shortfall.getEnsemble();
        }
    }
}
