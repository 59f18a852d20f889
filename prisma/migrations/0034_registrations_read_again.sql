ALTER TABLE "registrations" ADD COLUMN "readAgain" BOOLEAN NOT NULL DEFAULT false;

-- Their agents may have declared `artifact.get` before Studio looked for it.
UPDATE registrations SET "readAgain" = true WHERE id IN (SELECT "registrationId" FROM agents);
