// Package shem is the hierarchical event model of Roy Dipta, Rezaee and Ferraro (2023).
//
// The model reads a window of five events, each a tuple of four words. The base
// layer turns them into a chain of five latent FrameNet frames, and each compression
// layer turns the frames of the layer below into fewer and more abstract frames. Every
// layer has a decoder that writes the window from the layer's own frames. With no
// compression layer the model is SSDVAE, and with codebooks for frames it is HAQAE.
//
// The paper's encoder reads all that its decoder writes. This encoder is also
// trained on windows that lack some events, so that the model can predict them.
//
// # Questions
//
// Model.Predict answers three kinds of question. A Trial scores given events. A Forecast
// gives a document's scenarios, and the lemmas that may come next or be missing. Arguments
// gives the likely subject and object of such a lemma. A Blend then weighs a forecast
// against the rates of a leading model.
//
// # Invariants
//
//   - Frames are observed only in training, and a hidden event's frame is never
//     injected, because it would give the event away to the decoder.
//   - Prediction draws nothing at random and does not change the Model.
//   - Training and prediction share one forward pass. Its random draws, and the
//     order in which New declares the parameters, decide which model a seed gives.
package shem
