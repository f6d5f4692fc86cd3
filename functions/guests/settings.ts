export const CODE_MINUTES = 10;

/** For each email address, whoever asks. */
export const LIMITS = {
  sendings: { most: 5, hours: 1 },
  attempts: { most: 10, hours: 24 },
};

/** How long an answer waits for the mail service, whether or not there is an email to send. */
export const SENDING_SECONDS = 2;
