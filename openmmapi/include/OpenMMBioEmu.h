#pragma once

#include "bioemu/Alignment.h"
#include "bioemu/Embedding.h"
#include "bioemu/Ensemble.h"
#include "bioemu/Generator.h"
#include "bioemu/Model.h"
#include "bioemu/Runtime.h"
#include "bioemu/SamplingRun.h"
#include "bioemu/Sequence.h"
#include "bioemu/SequenceEncoder.h"
#include "bioemu/Tensor.h"
#include "bioemu/Topology.h"
