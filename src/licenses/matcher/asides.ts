import type { Copy } from './align.js';
import { grantsException, isCopyleft, isTermOfException, readOffer, restatesCopyleft } from './copyleft.js';
import { isEnglish } from './english.js';
import { isHarmlessSentence } from './harmless.js';
import { isAboutMarks } from './marks.js';
import { LONGEST_SENTENCE, type Sentence } from './sentence.js';
import { restricts } from './vocabulary.js';
import { spell } from './words.js';

const ANNOUNCES_EXCEPTION = /^(?:but|with|one|two|an?|the|following|exceptions?)$/;

/** Marks the sentences that use the words of a limit for something other than the license of the software. */
export function withAsides(sentences: Sentence[], copies: Copy[]): Sentence[] {
  if (sentences.some(({ words }) => words.length > LONGEST_SENTENCE)) return sentences;
  const own = sentences.filter(({ isThirdParty }) => !isThirdParty);
  const end = sentences.find(({ isThirdParty }) => isThirdParty)?.words[0]!.position ?? Infinity;
  const licenses = [...copies.filter(({ start }) => start < end), ...own.flatMap(({ mentions }) => mentions)];
  const copyleft = licenses.map(({ id }) => id).find(isCopyleft);
  const offers = new Map(copyleft ? own.map((each) => [each, readOffer(each, copyleft)]) : []);
  const hasOffer = [...offers.values()].includes('offer');
  const hasException = own.some((each) => each.isInException && grantsException(each) && !isHarmlessSentence(each));

  const read: Sentence[] = [];
  for (const sentence of sentences) {
    const { mentions, isInException, followsLicense } = sentence;
    if (!isEnglish(sentence)) read.push(sentence);
    else if (isAboutMarks(sentence, read.at(-1)) && isOnlyOfMarks(sentence)) {
      // An open license of the artwork is still part of the package's terms.
      read.push({ ...sentence, aside: 'mark', mentions: mentions.filter(({ id }) => !/-N[CD]|^CC$/.test(id)) });
    } else if (hasOffer && offers.get(sentence)) {
      read.push({ ...sentence, aside: 'offer' });
    } else if (copyleft && hasException && isInException && isTermOfException(sentence)) {
      // The licenses that an exception lists are not the package's.
      const isOwn = ({ id }: { id: string }): boolean => id === copyleft || (!followsLicense && isCopyleft(id));
      read.push({ ...sentence, aside: 'exception', mentions: mentions.filter(isOwn) });
    } else if (copyleft && offers.has(sentence) && restatesCopyleft(sentence, copyleft)) {
      read.push({ ...sentence, aside: 'restatement' });
    } else read.push(sentence);
  }
  return read.map((sentence, index) => (read[index + 1]?.aside === 'mark' ? withoutAnnouncement(sentence) : sentence));
}

/** A plain restriction passes only for a logo or trademark, since icons and artwork are part of the package. */
function isOnlyOfMarks(sentence: Sentence): boolean {
  const { own, words, mentions } = sentence;
  if (!own.some(restricts) && mentions.every(({ kind, id }) => kind === 'license' && !/-N[CD]/.test(id))) return true;
  return /\b(?:logo|trademark|brand)|^(?:it|they|these|you)\b/.test(spell(words));
}

/** "With one exception" says nothing itself when the exception is a mark. */
function withoutAnnouncement(sentence: Sentence): Sentence {
  const start = sentence.own.findLastIndex((word) => !ANNOUNCES_EXCEPTION.test(word.text)) + 1;
  return sentence.own.at(-1)?.text === 'exception' ? { ...sentence, own: sentence.own.slice(0, start) } : sentence;
}
