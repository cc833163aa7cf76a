// Calls a player back when a roll or a choice waits for her: the tab's title flashes, and if she likes, it chimes.

const WAITING = "#requests :is(button.primary[id], form[data-mine])";
const OWN_DOING = 3000; // what comes this soon after her own tap is no news

const title = document.title;
const waiting = () => [...document.querySelectorAll(WAITING)].map(({ id }) => id);
let [known, wanted, tapped] = [waiting(), false, -OWN_DOING];
let flashing, audio;

function flash() {
  document.title = flashing && document.title === title ? "● The table is waiting for you" : title;
}

function chime() {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([150, 80, 150]);
  if (audio?.state !== "running") return;
  const [tone, volume, now] = [new OscillatorNode(audio, { frequency: 880 }), new GainNode(audio), audio.currentTime];
  volume.gain.setValueAtTime(0.3, now).exponentialRampToValueAtTime(0.001, now + 0.8);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.8);
}

function remember(choice) {
  try {
    if (choice !== undefined) localStorage.chime = choice;
    wanted = localStorage.chime === "true";
  } catch {
    wanted = choice ?? wanted; // storage is off, so it lasts as long as the page
  }
  for (const box of document.querySelectorAll("[data-chime]")) box.checked = wanted;
}

// A browser lets a page start making sound only during a tap.
const wakeAudio = () => wanted && (audio ??= new AudioContext()).resume();

function notice() {
  const now = waiting();
  remember();
  if (wanted && now.some((id) => !known.includes(id)) && performance.now() - tapped > OWN_DOING) chime();
  known = now;
  if (Boolean(flashing) === now.length > 0) return;
  flashing = flashing ? clearInterval(flashing) : setInterval(flash, 1000);
  flash();
}

document.addEventListener("click", () => ((tapped = performance.now()), wakeAudio()));
document.addEventListener("change", async ({ target }) => {
  if (!target.matches("[data-chime]")) return;
  remember(target.checked);
  await wakeAudio();
  if (wanted) chime();
});
for (const name of ["opened", "drawn"]) document.addEventListener(name, notice);
notice();
