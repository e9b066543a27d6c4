// Package knowsemlm is the event language model of Peng, Ning and Roth (2019).
//
// An LSTM reads a story as events, discourse markers and sentence ends. An
// event's vector is the sum of the vectors of its predicate, its pair of entity
// types and its sentiment, so the softmax over all events splits into three
// small softmaxes. In the paper, the rules that the story has matched give a
// second distribution, which is mixed with the first. The default network
// instead adds a boost to the score of each rule's outcome. Without rules,
// either network is an FES-RNNLM.
//
// The paper predicts one token. Readers ask about whole sentences, so two more
// heads of the same build predict the events of the next sentence, and the
// events of a sentence that is missing.
//
// # From a document to a prediction
//
// Model.Read numbers some sentences of a document as a Story, and Model.Predict
// answers a Request about that story. The LSTM reads a batch of stories once. A
// head then answers queries about places in them with a forecast. A tally
// divides each row of the forecast between the softmax and the rules, and a
// ballot sums one request's rows by lemma and keeps the best as guesses.
//
// # Invariants
//
//   - A head never reads the sentence that it predicts. The words of a sentence
//     give its events away, so they are known only from the sentence's end token.
//   - Prediction draws nothing at random and changes neither the Model nor the Story.
//   - Training and prediction share one forward pass. Its random draws, and the
//     order in which New declares the parameters, decide which model a seed gives.
package knowsemlm
