// Package nn holds the layers that ensue's networks are built from, and the optimiser that fits them.
// It knows nothing of any one model.
//
// A layer hands its work to a Device as soon as it is called, so that training
// and serving share one forward pass, and so that what is computed next may
// depend on the result. In training the layer also becomes a node of a gorgonia
// graph, which orders the backward pass and sums the gradients.
//
// These invariants hold throughout:
//
//   - No built-in gorgonia op touches a forward value. Several of them, such as
//     Slice, Concat and SoftMax, give wrong results without an error.
//   - A Graph owns the memory of its values and reuses it after Reset, so a
//     caller copies whatever it wants to keep.
//   - Only the processor trains. Other devices run the forward pass.
//   - A seed gives the same parameters on any number of cores.
//
// In the backward pass of a layer, dy is the gradient of its output, and dx has
// the gradient of each input in the order in which the layer recorded them.
package nn
