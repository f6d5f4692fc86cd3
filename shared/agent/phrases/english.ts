/** Every sentence that the agent's own code shows a person. */
export const english = {
  // The words that answer a summary, with `confirmByText`. Case and punctuation do not count.
  yes: ['yes'],
  no: ['no'],

  // What may follow a yes or a no. Anything else may be a condition, which an approval would ignore.
  afterYes: [
    'please',
    'thanks',
    'thank you',
    'ok',
    'okay',
    'sure',
    'go ahead',
    'go on',
    'do it',
    'do that',
    'proceed',
    'continue',
    'confirm',
    'confirmed',
    'i confirm',
    'approve',
    'approved',
    'i approve',
    'correct',
    "that's right",
    "that's correct",
    "that's fine",
    'that is right',
    'that is correct',
    'that is fine',
    'sounds good',
  ],
  afterNo: ['thanks', 'thank you'],

  // An answer by button, as the transcript shows it.
  approve: 'Approve',
  decline: 'Decline',
  // What code adds to a summary, or asks for a tool that has none.
  again: 'This was done a moment ago. Approve only if you want it done again.',
  maybeAgain:
    'An earlier attempt at this may have gone through. Approve only if you want it done again.',
  checkValues: 'Please check this, since you did not write it so. {values}',
  goAhead: 'Go ahead with {call}?',
  oneOfSeveral: '({position} of {count})',
  mistypedCard: 'That card number is not valid. Please check it for a mistyped digit.',

  // The reply when the model gives none: a cause, and then either advice or what was done.
  blocked: 'That message could not be processed.',
  filtered: 'The answer was stopped by a content filter.',
  tooLong: 'The answer was too long to finish.',
  cutOff: 'The answer was cut off.',
  noAnswer: 'I could not come up with an answer.',
  timeLimit: 'This took too long, so I stopped.',
  modelUnavailable: 'I cannot go on right now.',
  withheld: 'I cannot give you the answer that I had.',
  interrupted: 'I was interrupted before I could answer.',
  lapsed: 'Your message waited too long, so I did not act on it.',
  handedOver: 'I have asked a member of staff to take over. They will write to you here.',
  reword: 'Please put it another way.',
  askAgain: 'Please ask again.',
  askForLess: 'Please ask for less at a time.',
  someDone: 'Some or all of what you asked for was done.',
  somePending: 'Something that you asked for has begun, and is not finished yet.',
  someUnknown: 'Something that you asked for may or may not have been done.',

  // Receipts of a call whose tool wrote none.
  done: 'Done, as you approved: "{summary}"',
  pending: 'Begun, and not finished yet: "{summary}"',
  unknown: 'It is not known whether this was done: "{summary}"',
  partlyDone: 'Only partly done: "{summary}"',
  notDone: 'Not done: "{summary}"',
  declined: 'Not done, because you declined: "{summary}"',
  notApproved: 'Not done, because it was not approved: "{summary}"',

  // Receipts of a call that had no summary either.
  earlierDone: 'Something that you asked for earlier was done.',
  earlierPartlyDone: 'Something that you asked for was only partly done.',
  earlierNotDone: 'Something that you asked for earlier was not done.',
  earlierPending: 'Something that you asked for earlier is not finished yet.',
  earlierUnknown: 'Something that you asked for earlier may or may not have been done.',

  // Receipts of a call that went to staff.
  withStaff: 'Waiting for a member of staff to approve: "{summary}"',
  staffRefused: 'Not done, because a member of staff refused it: "{summary}"',
  staffNote: 'Their note: "{note}"',
  staffTooLate: 'Not done, because no member of staff approved it in time: "{summary}"',
  withdrawn: 'Not done, because the request was withdrawn: "{summary}"',
  changed: 'Not done, because what it is about changed after it was approved: "{summary}"',
  failed: 'Not done, because it could not be carried out: "{summary}"',

  // The end of a hand-over.
  staffLeft: 'The member of staff has left the conversation, and the assistant is back.',
  staffSilent: 'No member of staff has written for a while, so the assistant is back.',
  stoppedWaiting: 'You have stopped waiting for staff, and the assistant is back.',
  earlierHandOverEnded: 'An earlier request for a member of staff has ended.',

  // Staff read it in the inbox, in the agent's own locale, when a hand-over has no note.
  needsPerson: 'The user needs a person.',
};

export type AgentPhrases = typeof english;
