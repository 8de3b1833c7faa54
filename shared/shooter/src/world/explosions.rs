//! Grenades and rockets in flight, and what a blast does to everything round it.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId, Tick};

use super::World;
use super::damage::Damage;
use crate::budget::MAX_PROJECTILES;
use crate::combat::{Bullet, TargetGrid};
use crate::entity_table::Owner;
use crate::explosives::{BlastSphere, Flight, Launch};
use crate::{Blast, Body, Cause, Effect, EntityKind, Explosive, Fighter, Gun, Look, Weapon};

const LAUNCHER: Gun = Gun::Weapon(Weapon::Launcher);
/// A grenade that is slower than this has come to rest, or nearly.
const AT_REST_MPS: f32 = 3.0;
/// However small a guard is, a blast throws it as if it had this share of a player's weight.
const MIN_GUARD_WEIGHT: f32 = 0.6;

/// A grenade or a rocket in flight.
pub(super) struct Projectile {
    by: Fighter,
    flight: Flight,
    /// How far behind the present its player saw the world. Its targets are rewound by this.
    lag_ticks: f32,
    /// A rocket hits bodies as a bullet does.
    warhead: Option<Bullet>,
}

impl Projectile {
    pub(super) fn body(&self) -> Body {
        let Look { yaw, pitch } = Look::along(self.flight.velocity());
        let kind = match self.by {
            Fighter::Player(by) if self.warhead.is_some() => EntityKind::Rocket(by),
            Fighter::Player(by) => EntityKind::Grenade(by),
            Fighter::Guard(_) => EntityKind::GuardGrenade,
        };
        Body {
            position: Coarse::new(self.flight.position()),
            yaw: yaw.to_coarse(),
            pitch: pitch.to_coarse(),
            health_percent: 100,
            kind,
            ..Body::default()
        }
    }
}

/// A player's grenades and rockets in flight, and the barrels that they have set on fire.
pub(crate) struct LiveExplosives {
    projectiles: Vec<Projectile>,
    /// Each barrel's number, and when it explodes.
    fuses: Vec<(u8, Tick)>,
}

/// A blast that is about to be applied.
struct Explosion {
    blast: Blast,
    centre: Vec3,
    lag_ticks: f32,
    /// Whether the owner's avatar has pushed itself already, as its client has predicted.
    has_pushed_owner: bool,
}

impl World {
    /// Adds the rocket that a player's avatar has just launched.
    pub(super) fn launch_rocket(&mut self, by: PlayerId, lag_ticks: f32) {
        let launch = self.players[&by].avatar.rocket;
        let flight = Flight::rocket(launch, &self.client_tuning, &self.map.solid);
        let pellet = launch.rocket_path(&self.client_tuning, &self.map.solid);
        let warhead = Bullet {
            by: Fighter::Player(by),
            gun: LAUNCHER,
            pellet,
            lag_ticks,
            fired_at: self.now,
            flown_m: 0.0,
        };
        self.add_projectile(Projectile {
            by: Fighter::Player(by),
            flight,
            lag_ticks,
            warhead: Some(warhead),
        });
    }

    /// Adds the grenade that a player's avatar has just let go of.
    pub(super) fn throw_grenade(&mut self, by: PlayerId, lag_ticks: f32) {
        let flight = Flight::grenade(self.players[&by].avatar.grenade, &self.client_tuning, &self.map.solid);
        self.add_projectile(Projectile { by: Fighter::Player(by), flight, lag_ticks, warhead: None });
    }

    /// Adds the grenade that the guard of that number has just let go of.
    pub(super) fn throw_guard_grenade(&mut self, number: u16, launch: Launch) {
        let flight = Flight::grenade(launch, &self.client_tuning, &self.map.solid);
        self.add_projectile(Projectile { by: Fighter::Guard(number), flight, lag_ticks: 0.0, warhead: None });
    }

    fn add_projectile(&mut self, projectile: Projectile) {
        if self.projectiles.len() >= MAX_PROJECTILES
            && let Some((oldest, _)) = self.projectiles.pop_first()
        {
            self.entities.remove(Owner::Projectile(oldest));
        }
        self.projectiles_launched += 1;
        self.projectiles.insert(self.projectiles_launched, projectile);
        self.entities.spawn(Owner::Projectile(self.projectiles_launched));
    }

    /// Takes a player's explosives out of the round.
    pub(super) fn take_explosives_of(&mut self, player: PlayerId) -> LiveExplosives {
        let taken: Vec<_> = self
            .projectiles
            .extract_if(.., |_, projectile| projectile.by == Fighter::Player(player))
            .collect();
        for (serial, _) in &taken {
            self.entities.remove(Owner::Projectile(*serial));
        }
        let projectiles = taken.into_iter().map(|(_, projectile)| projectile).collect();
        LiveExplosives { projectiles, fuses: self.barrels.put_out(Fighter::Player(player)) }
    }

    /// Puts a player's explosives back, under their new id.
    pub(super) fn restore_explosives(&mut self, by: PlayerId, explosives: LiveExplosives) {
        for Projectile { flight, lag_ticks, warhead, .. } in explosives.projectiles {
            let warhead = warhead.map(|warhead| Bullet { by: Fighter::Player(by), ..warhead });
            self.add_projectile(Projectile { by: Fighter::Player(by), flight, lag_ticks, warhead });
        }
        for (number, explodes_at) in explosives.fuses {
            self.barrels.damage(number, 0, Fighter::Player(by), explodes_at);
        }
    }

    pub(super) fn fly_projectiles(&mut self, targets: &[TargetGrid], effects: &mut Vec<Effect>) {
        let mut projectiles = std::mem::take(&mut self.projectiles);
        projectiles.retain(|&serial, projectile| {
            let Some(centre) = self.fly_projectile(projectile, targets, effects) else { return true };
            self.entities.remove(Owner::Projectile(serial));
            self.explode_projectile(projectile, centre, effects);
            false
        });
        self.projectiles = projectiles;
    }

    /// Moves the barrels, and sets off those whose fuses have burnt down.
    pub(super) fn step_barrels(&mut self, effects: &mut Vec<Effect>) {
        for (by, centre) in self.barrels.step(self.now, self.kill_plane_y(), &self.setup.tuning.barrel) {
            let blast =
                Blast { by, explosive: Explosive::Barrel, at: Coarse::new(centre), launched_at: Tick(0) };
            self.explode(&Explosion { blast, centre, lag_ticks: 0.0, has_pushed_owner: false }, effects);
        }
        for player in self.players.values().filter(|player| player.is_alive()) {
            self.barrels.shove_aside(&player.avatar.body());
        }
        for (_, guard) in self.squad.living() {
            self.barrels.shove_aside(&guard.walker());
        }
    }

    pub(super) fn damage_barrel(&mut self, number: u8, damage: u16, by: Fighter) {
        self.barrels.damage(number, damage, by, self.now + self.setup.tuning.barrel.fuse_ticks.into());
    }

    /// Advances a projectile by a tick, and returns the place at which it explodes, if it does.
    fn fly_projectile(
        &mut self,
        projectile: &mut Projectile,
        targets: &[TargetGrid],
        effects: &mut Vec<Effect>,
    ) -> Option<Vec3> {
        let flight = &mut projectile.flight;
        let from = flight.position();
        if !flight.is_over() {
            flight.step();
        }
        let to = flight.position();
        let impact = match &mut projectile.warhead {
            Some(warhead) => self.fly(warhead, targets).map(|impact| {
                self.apply_impact(warhead, impact, effects);
                warhead.pellet.after(impact.distance_m())
            }),
            // A grenade cannot bounce off a barrel where its owner's client expects it to, so it sets the barrel off.
            None => self
                .barrels
                .sweep([from, to], projectile.lag_ticks)
                .map(|(_, fraction)| from.lerp(to, fraction)),
        };
        let is_tripped = projectile.warhead.is_none() && self.trips_fuse(projectile.by, to);
        impact.or((is_tripped || self.now >= flight.launch.ends_at).then_some(to))
    }

    fn explode_projectile(&mut self, projectile: &Projectile, centre: Vec3, effects: &mut Vec<Effect>) {
        let launch = projectile.flight.launch;
        let explosive = projectile.flight.explosive();
        let mut has_pushed_owner = false;
        let by = projectile.by;
        if let Fighter::Player(id) = by
            && let Some(owner) = self.players.get_mut(&id)
        {
            let avatar = &mut owner.avatar;
            let latest =
                if explosive == Explosive::Rocket { &mut avatar.rocket } else { &mut avatar.grenade };
            if *latest == launch {
                has_pushed_owner = explosive == Explosive::Rocket && launch.ends_at == self.now;
                latest.ends_at = latest.ends_at.min(self.now);
            }
        }
        let blast = Blast { by, explosive, at: Coarse::new(centre), launched_at: launch.at };
        // Its victims have had time to run from a grenade that has come to rest, and must not be put back beside it.
        let is_at_rest = projectile.flight.velocity().length() < AT_REST_MPS;
        let lag_ticks = if is_at_rest { 0.0 } else { projectile.lag_ticks };
        self.explode(&Explosion { blast, centre, lag_ticks, has_pushed_owner }, effects);
    }

    /// Throws and hurts the owner and their enemies, and sets barrels on fire. It leaves the owner's friends alone.
    fn explode(&mut self, explosion: &Explosion, effects: &mut Vec<Effect>) {
        let Explosion { blast, centre, lag_ticks, has_pushed_owner } = *explosion;
        let Blast { by, explosive, .. } = blast;
        let mut tuning = self.setup.tuning.blast(explosive);
        if matches!((by, explosive), (Fighter::Guard(_), Explosive::Grenade)) {
            tuning.damage = self.setup.tuning.tactics.grenade_damage;
        }
        let sphere = BlastSphere::new(centre, self.client_tuning.blast(explosive));
        let (cause, fired_at) = match explosive {
            Explosive::Grenade => (Cause::Grenade, None),
            Explosive::Rocket => (Cause::Gun(LAUNCHER), Some(blast.launched_at)),
            Explosive::Barrel => (Cause::Barrel, None),
        };
        effects.push(Effect::Blast(blast));
        self.new_blasts.push(blast);
        self.after_blast(&blast, centre);

        let is_owner = |who| who == by && matches!(by, Fighter::Player(_));
        let victims = self.targets().filter(|it| is_owner(it.who) || self.hostility.are_hostile(by, it.who));
        let exposures = victims.filter_map(|target| {
            let pose = target.history.rewind(if target.who == by { 0.0 } else { lag_ticks })?;
            Some((target.who, sphere.exposure_of(pose, target.scale, &self.map.solid)?))
        });
        for (victim, exposure) in exposures.collect::<Vec<_>>() {
            if exposure.throws() && self.is_vulnerable(victim) && !(victim == by && has_pushed_owner) {
                self.push(victim, exposure.push_mps);
            }
            let amount = f32::from(tuning.damage)
                * exposure.share
                * if victim == by { tuning.self_factor } else { 1.0 };
            self.hurt(
                victim,
                Damage { by, cause, amount, is_head: false, at: centre, from: centre, fired_at },
                effects,
            );
        }
        for (number, exposure) in self.barrels.exposed_to(&sphere, &self.map) {
            self.barrels.push(number, exposure.push_mps);
            self.damage_barrel(number, (f32::from(tuning.damage) * exposure.share).round() as u16, by);
        }
        if matches!(by, Fighter::Player(_)) {
            self.squad.alert(centre, self.setup.tuning.senses.hearing_m, centre, self.now);
        }
    }

    fn push(&mut self, who: Fighter, change_mps: Vec3) {
        match who {
            Fighter::Player(id) => {
                self.players.entry(id).and_modify(|player| player.avatar.push(change_mps));
            }
            Fighter::Guard(number) => {
                let guard = &mut self.squad.guards[usize::from(number)];
                // A larger guard is heavier.
                let weight = self.setup.tuning.guard(guard.kind).scale.powi(3).max(MIN_GUARD_WEIGHT);
                guard.throw(change_mps / weight);
            }
        }
    }
}
