import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { identifyText, judgeText } from '../../../../src/licenses/matcher/identify.js';
import { licenseText } from '../../../../src/licenses/readers/license-text.js';
import { APACHE_NOTICE, BSD, edited, GPL_NOTICE, MIT, spdxText } from '../texts.js';
import { BESIDE_A_TOPIC, IN_LATIN_LETTERS, OTHER_TERMS, RIDERS } from './riders.js';

const PROSE = [
  'Thank you for using Zipper. Contributions are welcome.',
  'It is free for both personal and commercial use.',
  'All trademarks are the property of their respective owners.',
  'Attribution is appreciated but not required.',
  'Additional copyrights may follow.',
  'The Zipper logo may not be used without written permission.',
  'This project is not affiliated with or endorsed by Microsoft.',
  'Zipper is a trademark of Contoso Ltd.',
  'If you find this library useful, please consider starring it on GitHub.',
  'Some files in the lib folder come from other projects and have their own licenses.',
  'See THIRD-PARTY-NOTICES.txt for the licenses of the included libraries.',
  'Do whatever you want with it.',
  'This library was originally written in 2009 as a port of the Java library of the same name.',
  'Special thanks to everyone who contributed.',
  'This software includes code from Json.NET, which is licensed as follows:',
  'Please see the individual source files for copyright information.',
  'This product includes software developed at The Apache Software Foundation (http://www.apache.org/).',
  'The icons are from the Silk set by Mark James.',
  'Contributors retain the copyright of their contributions.',
  'By submitting a pull request, you agree to license your contribution under the same license.',
  'For questions about licensing, contact jane@example.com.',
  'All other files are covered by the license above.',
  'A copy of the license is included in the root of the repository.',
  'Zipper is free and open source software.',
  'Source code is available at https://github.com/a/b.',
  'If a file has its own license header, that header applies.',
  'This license applies to all files in this repository.',
  'Software License Agreement',
  'Use at your own risk.',
  'Note: the license text was copied from opensource.org.',
  'The original license is reproduced below for convenience.',
  'This program makes use of the following libraries:',
  'Zipper bundles third-party packages, which may come under different terms.',
  'If we missed a required credit, please open an issue.',
  'The list below is given for information only.',
  'You must accept this license to use the software.',
  'The copyright notice must be included in all copies.',
  'You may use it in commercial and personal projects.',
  'No code from our employers was copied.',
  'The Zipper name and logo are trademarks of Contoso Ltd and may not be used without permission.',
  'This license does not cover the logo, which belongs to Contoso.',
  'The Zipper logo may not be copied, modified or sold.',
  'Each dependency has its own license.',
  'Written by Giacomo Stelluti Scala.',
  'Copyright (c) 2010\nGiacomo Stelluti Scala\n\nHave fun.',
  'Contact: Jane Doe <jane@example.com>',
  'Zipper would not be possible without the help of its contributors.',
];

const NOTICES = [
  '## Third-party notices',
  'Tarball (https://example.com/tarball) is licensed under the Apache License 2.0.',
  'License notice for Unzip',
  BSD,
  'We use a modified version of Packer.',
  MIT,
];

const KINDS: [string, string[]][] = [
  ['beside a harmless topic', BESIDE_A_TOPIC],
  ['in terms that are not given', OTHER_TERMS],
  ['in another language in Latin letters', IN_LATIN_LETTERS],
];

describe('prose', () => {
  it.each(PROSE)('leaves MIT alone: %s', (sentence) => expect(identifyText(`${MIT}\n\n${sentence}`)).toBe('MIT'));

  it('may not bring back a duty that the license drops', () => {
    expect(identifyText(`${spdxText('MIT-0')}\n\nThe copyright notice must be included in all copies.`)).toBeNull();
  });
});

describe.each(KINDS)('a restriction %s', (_kind, riders) => {
  it.each(riders)('leaves no id: %s', (rider) => {
    const layouts = [
      [rider, MIT],
      [MIT, rider],
      [MIT, ...NOTICES, rider],
      [MIT, ...NOTICES.toSpliced(2, 0, rider)],
    ];
    expect(layouts.map((parts) => identifyText(parts.join('\n\n')))).toEqual([null, null, null, null]);
  });
});

describe("other parties' notices", () => {
  it.each([
    ['The bundled Unzip has its own license, Apache 2.0.', 'MIT AND Apache-2.0'],
    [`The bundled Unzip has its own license:\n\n${BSD}`, 'MIT AND BSD-3-Clause'],
    [`For the Unzip component:\n\n${BSD}`, 'MIT AND BSD-3-Clause'],
  ])('may have a license of their own that is given (%#)', (notice, expression) => {
    expect(identifyText(`${MIT}\n\nThird-party notices\n\n${notice}`)).toBe(expression);
  });

  it('may be introduced as what the package depends on', () => {
    const list = 'Zipper depends on the packages below.\n\n* Unzip - BSD-3-Clause';
    expect(identifyText(`${MIT}\n\n${list}`)).toBe('MIT AND BSD-3-Clause');
  });

  it('join the expression, whether they hold a license or name it', () => {
    expect(identifyText([MIT, ...NOTICES].join('\n\n'))).toBe('MIT AND BSD-3-Clause AND Apache-2.0');
    expect(identifyText(`${MIT}\n\nDependencies\n\n- Tarball: GPL-3.0\n- Unzip: MIT`)).toBe('MIT AND GPL-3.0-only');
  });

  it.each(['Third-party notices', 'This product includes Unzip, which is licensed as follows:'])(
    "are not taken for the package's own terms after %j",
    (opening) =>
      expect(identifyText(`Copyright 2024 Contoso. All rights reserved.\n\n${opening}\n\n${MIT}`)).toBeNull(),
  );
});

it.each([
  [`It comes under one of the following licenses.\n\n${MIT}\n\n${BSD}`, 'MIT OR BSD-3-Clause'],
  ['This software is available under the MIT license or Apache 2.0, whichever suits you best.', 'MIT OR Apache-2.0'],
  [`Zipper is dual licensed.\n\n${MIT}`, null],
  [`Zipper is dual licensed.\n\n${MIT}\n\n${BSD}\n\n${APACHE_NOTICE}`, null],
])('names a choice only when it is clear what it is between (%#)', (text, expression) => {
  expect(identifyText(text)).toBe(expression);
});

it.each([
  ['PostgreSQL', /THE UNIVERSITY OF CALIFORNIA/g, 'THE ZIPPER TEAM'],
  ['MS-PL', /accompanying software/g, 'accompanying software, the Zipper library'],
  ['BSD-4-Clause', /the organization/g, 'Büro für Technik GmbH'],
])('lets %s name the project or its holder', (id, from, to) => {
  expect(spdxText(id)).toMatch(from);
  expect(identifyText(spdxText(id).replace(from, to))).toBe(id);
});

it.each([['in any script', [...RIDERS, 'Не для продажи', '仅供学习', 'غير تجاري', 'ห้ามขาย']], ...KINDS])(
  'names no open text that has a restriction anywhere among prose and notices, %s',
  (_kind, riders) => {
    const parts = fc.record({
      own: fc.constantFrom(MIT, BSD, APACHE_NOTICE, GPL_NOTICE, spdxText('MS-PL')),
      prose: fc.shuffledSubarray(PROSE, { maxLength: 3 }),
      notices: fc.constantFrom([], NOTICES),
    });
    const rider = fc.constantFrom(...riders);
    fc.assert(
      fc.property(parts, rider, fc.nat(), fc.boolean(), ({ own, prose, notices }, words, at, isParagraph) => {
        const text = [own.trim(), ...prose, ...notices].join('\n\n');
        fc.pre(identifyText(text) !== null);
        const gaps = [0, ...Array.from(text.matchAll(/\n\n|(?<=[a-z]{3}\.) |$/gi), ({ index }) => index)];
        const gap = gaps[at % gaps.length]!;
        // With no stop before them, a few foreign words cannot be told from the end of a name.
        const joinsName = riders === IN_LATIN_LETTERS && text[gap - 1] !== '.';
        const inserted = isParagraph || joinsName || !words.endsWith('.') ? `\n\n${words}\n\n` : ` ${words} `;
        expect(identifyText(text.slice(0, gap) + inserted + text.slice(gap))).toBeNull();
      }),
      { seed: 16, numRuns: 200, maxSkipsPerRun: 1 },
    );
  },
);

describe('a hint', () => {
  it.each([
    ['wrapped lines', 'Not for\r\n * commercial use!'],
    ['markup', 'Not for <b>commercial</b> use by M&uuml;ller&nbsp;AG.'],
    ['a ligature', 'No proﬁt may be made.'],
    ['another script', 'Не для продажи'],
    ['an unknown tag', 'SPDX-License-Identifier: Contoso-1.0'],
  ])('quotes a sentence with %s as it stands', (_case, sentence) => {
    const text = `<p>${MIT.replaceAll('\n', '\r\n').replaceAll('"', '&quot;')}</p>\r\n\r\nHave fun.\n\n${sentence}\n`;
    expect(judgeText(text)).toEqual({ expression: null, hint: { found: ['MIT'], unexplained: [sentence] } });
  });

  it('finds an altered license, and quotes only the sentence that was altered', () => {
    const text = edited(MIT, ', and/or sell', '');
    const grant = text.split('\n\n').find((paragraph) => paragraph.startsWith('Permission'));
    expect(judgeText(text).hint).toEqual({ found: ['MIT'], unexplained: [grant] });
  });

  it('quotes the name that is not exact', () => {
    const text = 'Licensed under the BSD license.';
    expect(judgeText(text).hint).toEqual({ found: [], unexplained: [text] });
  });

  it('has a limit', () => {
    const text = Array.from({ length: 100 }, (_, n) => `Seat ${n} is ${'very '.repeat(250)}strictly for sale.`).join(
      '\n\n',
    );
    expect(judgeText(text).hint!.unexplained.map(({ length }) => length <= 1000)).toEqual(Array(40).fill(true));
  });
});

describe('RTF', () => {
  const rtf = (text: string) =>
    String.raw`{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fnil\fcharset0 Calibri;}{\f1\fcharset204 Arial;}}` +
    String.raw`{\*\generator Riched20}{\info{\title Zipper}{\author jdoe}}\pard\f0\fs22 ` +
    `${text.replaceAll('\n', '\\par\r\n').replace('(c)', "\\'a9")}}\r\n\0`;

  it.each([
    ['as WordPad saves it', rtf(MIT)],
    [
      'with the tables that Word adds',
      rtf(
        String.raw`{\stylesheet{\s0 Normal;}{\*\cs10 Default Paragraph Font;}}{\*\rsidtbl \rsid1}` +
          String.raw`{\*\xmlnstbl {\xmlns1 urn:word}}{\*\ftnsep\chftnsep}{\*\pnseclvl1{\pntxta .}}{\*\bkmkstart top}` +
          String.raw`${MIT}{\*\themedata 504b}{\*\latentstyles{\lsdlockedexcept heading 1;}}{\*\datastore 01ab}`,
      ),
    ],
    ['with a word in two styles', rtf(edited(MIT, 'furnished', 'fur{\\b nished}'))],
    ["with TextEdit's line breaks", rtf(MIT).replaceAll('\\par\r\n', '\\\n')],
  ])('is read %s', (_case, text) => expect(identifyText(text)).toBe('MIT'));

  it.each([
    ['a rider', rtf(`${MIT}\nNot for sale.`)],
    ['a rider in a code page', rtf(`${MIT}\n{\\f1 \\'cd\\'e5\\'eb\\'fc\\'e7\\'ff}`)],
    ['a rider in Unicode', rtf(`${MIT}\n\\u31105?\\u27490?`)],
    ['a watermark', rtf(`${MIT}\n{\\shp{\\*\\shpinst{\\sp{\\sn gtextUNICODE}{\\sv Not for sale}}}}`)],
    ['a rider after its end', `${rtf(MIT)}Not for sale.`],
    ['a right struck out', rtf(edited(MIT, 'sell', '{\\strike sell}'))],
    ['its end missing', rtf(MIT).slice(0, -4)],
  ])('gets no name with %s', (_case, text) => expect(identifyText(text)).toBeNull());

  describe.each([
    ['a footnote', String.raw`{\super\chftn}{\footnote\pard{\super\chftn} WORDS}`],
    ['an optional footnote', String.raw`{\super\chftn{\*\footnote\chftn\pard WORDS}}`],
    ['an endnote', String.raw`{\*\footnote\ftnalt WORDS}`],
    ['a header', String.raw`{\header\pard WORDS}`],
    ['a footer', String.raw`{\*\footerf\pard WORDS}`],
    ['an annotation', String.raw`{\*\atnid JD}{\*\atnauthor jdoe}\chatn{\*\annotation{\*\atndate 1}WORDS}`],
    ['a text box', String.raw`{\shp{\*\shpinst{\sp{\sn shapeType}{\sv 202}}{\shptxt WORDS}}}`],
    ['an old text box', String.raw`{\*\do\dptxbx{\dptxbxtext WORDS}}`],
    ['a field result', String.raw`{\field{\*\fldinst DOCPROPERTY Remark}{\*\fldrslt WORDS}}`],
    ['a list label', String.raw`{\listtext\pard WORDS\tab}`],
    ['text that is not for HTML', String.raw`\htmlrtf WORDS\htmlrtf0`],
    ['a group of an unknown kind', String.raw`{\*\sidebar WORDS}`],
  ])('with %s', (_place, group) => {
    const holding = (words: string): string => rtf(`${MIT}\n${group.replace('WORDS', words)}`);

    it('is named when that is harmless', () => expect(identifyText(holding('Have fun.'))).toBe('MIT'));

    it('quotes a restriction there', () => {
      expect(judgeText(holding('Not for sale.')).hint?.unexplained).toEqual(['Not for sale.']);
    });

    it('gets no name with any restriction there', () => {
      const rider = fc.constantFrom(...RIDERS, ...BESIDE_A_TOPIC, ...OTHER_TERMS, ...IN_LATIN_LETTERS);
      fc.assert(
        fc.property(rider, (words) => identifyText(holding(words)) === null),
        { seed: 16, numRuns: 15 },
      );
    });
  });

  it('is stored as plain text', () => {
    expect(licenseText(Buffer.from(rtf('Copyright (c) Jane\nDoe')))).toBe('Copyright © Jane\nDoe');
  });
});
